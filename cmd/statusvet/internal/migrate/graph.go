package migrate

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A graph knows where the pointers of one package can go: through variables,
// fields, calls and returns. Unlike Origins it ignores order and leaves out no
// detail, and so errs towards "can", as an edit must.
type graph struct {
	*flow.Package
	from, to map[node][]node
	callers  map[*ssa.Function][]ssa.CallInstruction
	callees  map[ssa.CallInstruction][]ir.Call // those with a body here
	calls    map[token.Pos]ssa.CallInstruction
	analysed map[*types.Package]bool // the packages that are not libraries
}

// A node is a value, or else a place that holds one.
type node struct {
	value ssa.Value
	cell  ssa.Value  // the address of a variable
	field *types.Var // a field, in all structs at once
}

func newGraph(pkg *flow.Package, all []*load.Package) *graph {
	f := &graph{
		Package:  pkg,
		from:     map[node][]node{},
		to:       map[node][]node{},
		callers:  map[*ssa.Function][]ssa.CallInstruction{},
		callees:  map[ssa.CallInstruction][]ir.Call{},
		calls:    map[token.Pos]ssa.CallInstruction{},
		analysed: map[*types.Package]bool{},
	}
	for _, p := range all {
		f.analysed[p.Types] = p.Analysed()
	}
	for _, fn := range pkg.Functions {
		for instruction := range ir.Instructions(fn) {
			f.add(instruction)
		}
	}
	return f
}

func (f *graph) link(from, to node) {
	f.from[to], f.to[from] = append(f.from[to], from), append(f.to[from], to)
}

func (f *graph) copy(from, to ssa.Value) {
	f.link(node{value: from}, node{value: to})
}

func (f *graph) add(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Phi:
		for _, edge := range i.Edges {
			f.copy(edge, i)
		}
	case *ssa.ChangeType:
		f.copy(i.X, i)
	case *ssa.ChangeInterface:
		f.copy(i.X, i)
	case *ssa.MakeInterface:
		f.copy(i.X, i)
	case *ssa.TypeAssert:
		if asserted := ir.Result(i, 0); asserted != nil {
			f.copy(i.X, asserted)
		}
	case *ssa.MakeClosure:
		for n, binding := range i.Bindings {
			f.copy(binding, i.Fn.(*ssa.Function).FreeVars[n])
		}
	case *ssa.Store:
		if place, ok := f.placeOf(i.Addr); ok {
			f.link(node{value: i.Val}, place)
		}
	case *ssa.UnOp:
		if place, ok := f.placeOf(i.X); ok && i.Op == token.MUL {
			f.link(place, node{value: i})
		}
	case ssa.CallInstruction:
		f.addCall(i)
	}
}

func (f *graph) addCall(site ssa.CallInstruction) {
	if f.calls[site.Common().Pos()] = site; library.IsDeepCopy(site.Common()) {
		return
	}
	for _, call := range f.PossibleCallees(site) {
		f.callees[site], f.callers[call.Body] = append(f.callees[site], call), append(f.callers[call.Body], site)
		for n, arg := range call.Args {
			f.copy(arg, call.Body.Params[len(call.Body.Params)-len(call.Args)+n])
		}
		for _, exit := range ir.Returns(call.Body) {
			for n, returned := range exit.Results {
				if result := ir.ResultOf(site, n); result != nil {
					f.copy(returned, result)
				}
			}
		}
	}
}

// producer is the inverse of ir.Result.
func producer(v ssa.Value) ssa.Value {
	if extract, ok := v.(*ssa.Extract); ok {
		return extract.Tuple
	}
	return v
}

func (f *graph) placeOf(address ssa.Value) (node, bool) {
	switch a := f.Variable(address).(type) {
	case *ssa.Alloc, *ssa.Global:
		return node{cell: a}, true
	case *ssa.FieldAddr:
		return node{field: fieldOf(a)}, true
	}
	return node{}, false
}

func fieldOf(address *ssa.FieldAddr) *types.Var {
	return library.FieldOf(address.X.Type(), address.Field).Origin()
}

// argument returns the instruction for a method call, and its nth argument.
func (f *graph) argument(call *ast.CallExpr, n int) (ssa.CallInstruction, ssa.Value) {
	instruction := f.calls[call.Lparen]
	if instruction == nil {
		return nil, nil
	}
	return instruction, arguments(instruction)[n]
}

// arguments leaves out the receiver.
func arguments(call ssa.CallInstruction) []ssa.Value {
	args := call.Common().Args
	return args[len(args)-call.Common().Signature().Params().Len():]
}

// reachable returns start, and the nodes that edges lead to from it.
func reachable(start node, edges func(node) []node) []node {
	found, seen := []node{start}, map[node]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges(found[i]) {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found
}

// aliases returns the values that may be the pointer v.
func (f *graph) aliases(v ssa.Value) []ssa.Value {
	var values []ssa.Value
	for _, n := range reachable(node{value: v}, func(n node) []node { return f.to[n] }) {
		if n.value != nil && n.value.Referrers() != nil {
			values = append(values, n.value)
		}
	}
	return values
}
