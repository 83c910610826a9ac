package migrate

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/callgraph/cha"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
)

// A flow knows where the pointers of one package can go: through variables,
// fields, calls and returns. It ignores order, and so errs towards "can".
type flow struct {
	from, to map[node][]node
	callers  map[*ssa.Function][]ssa.CallInstruction
	callees  map[ssa.CallInstruction][]*ssa.Function // those with a body here
	calls    map[token.Pos]ssa.CallInstruction
	analysed map[*types.Package]bool // the packages that are not libraries
}

// A node is a value, or else a place that holds one.
type node struct {
	value ssa.Value
	cell  ssa.Value  // the address of a variable
	field *types.Var // a field, in all structs at once
}

func newFlow(source *load.Source, all []*load.Package) *flow {
	f := &flow{
		from:     map[node][]node{},
		to:       map[node][]node{},
		callers:  map[*ssa.Function][]ssa.CallInstruction{},
		callees:  map[ssa.CallInstruction][]*ssa.Function{},
		calls:    map[token.Pos]ssa.CallInstruction{},
		analysed: map[*types.Package]bool{},
	}
	for _, p := range all {
		f.analysed[p.Types] = p.Analysed()
	}
	program := ssa.NewProgram(source.Fset, 0)
	for _, imported := range source.Types.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	pkg := program.CreatePackage(source.Types, source.Files, source.Info, false)
	pkg.Build()

	// Wrappers have no package, and stand between a method value and its method.
	local := func(fn *ssa.Function) bool {
		return fn != nil && fn.Blocks != nil && (fn.Pkg == pkg || fn.Object() != nil && fn.Object().Pkg() == source.Types)
	}
	graph := cha.CallGraph(program)
	var functions []*ssa.Function
	for fn := range graph.Nodes {
		if local(fn) {
			functions = append(functions, fn)
		}
	}
	slices.SortFunc(functions, inSourceOrder)
	for _, fn := range functions {
		if fn.Synthetic != "" && fn.Signature.Recv() != nil && len(graph.Nodes[fn].In) == 0 {
			continue // a wrapper that nobody calls would pass for an unknown caller
		}
		for _, out := range graph.Nodes[fn].Out {
			if local(out.Callee.Func) && !isCopy(out.Site) {
				f.callees[out.Site] = append(f.callees[out.Site], out.Callee.Func)
				f.callers[out.Callee.Func] = append(f.callers[out.Callee.Func], out.Site)
			}
		}
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				f.add(instruction)
			}
		}
	}
	return f
}

// inSourceOrder keeps notes and fixes the same from run to run.
func inSourceOrder(a, b *ssa.Function) int {
	if a.Pos() != b.Pos() {
		return cmp.Compare(a.Pos(), b.Pos())
	}
	return cmp.Compare(a.String(), b.String())
}

func (f *flow) link(from, to node) {
	f.from[to], f.to[from] = append(f.from[to], from), append(f.to[from], to)
}

func (f *flow) copy(from, to ssa.Value) {
	f.link(node{value: from}, node{value: to})
}

func (f *flow) add(instruction ssa.Instruction) {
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
		if asserted := result(i, 0); asserted != nil {
			f.copy(i.X, asserted)
		}
	case *ssa.MakeClosure:
		for n, binding := range i.Bindings {
			f.copy(binding, i.Fn.(*ssa.Function).FreeVars[n])
		}
	case *ssa.Store:
		if place, ok := placeOf(i.Addr); ok {
			f.link(node{value: i.Val}, place)
		}
	case *ssa.UnOp:
		if place, ok := placeOf(i.X); ok && i.Op == token.MUL {
			f.link(place, node{value: i})
		}
	case ssa.CallInstruction:
		f.addCall(i)
	}
}

func (f *flow) addCall(call ssa.CallInstruction) {
	f.calls[call.Common().Pos()] = call
	slices.SortFunc(f.callees[call], inSourceOrder)
	for _, callee := range f.callees[call] {
		args := call.Common().Args
		for n, arg := range args {
			f.copy(arg, callee.Params[len(callee.Params)-len(args)+n])
		}
		for _, exit := range returns(callee) {
			for n, returned := range exit.Results {
				if call.Value() != nil && result(call.Value(), n) != nil {
					f.copy(returned, result(call.Value(), n))
				}
			}
		}
	}
}

func returns(fn *ssa.Function) []*ssa.Return {
	var exits []*ssa.Return
	for _, block := range fn.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok && block != fn.Recover {
			exits = append(exits, exit)
		}
	}
	return exits
}

// result returns the nth result of v, or nil if nothing takes it.
func result(v ssa.Value, n int) ssa.Value {
	if _, ok := v.Type().(*types.Tuple); !ok {
		return v
	}
	for _, use := range *v.Referrers() {
		if extract, ok := use.(*ssa.Extract); ok && extract.Index == n {
			return extract
		}
	}
	return nil
}

// producer is the inverse of result.
func producer(v ssa.Value) ssa.Value {
	if extract, ok := v.(*ssa.Extract); ok {
		return extract.Tuple
	}
	return v
}

func placeOf(address ssa.Value) (node, bool) {
	switch a := address.(type) {
	case *ssa.Alloc, *ssa.Global:
		return node{cell: a}, true
	case *ssa.FieldAddr:
		return node{field: fieldOf(a)}, fieldOf(a) != nil
	case *ssa.FreeVar:
		if closure := closureOf(a.Parent()); closure != nil {
			return placeOf(closure.Bindings[slices.Index(a.Parent().FreeVars, a)])
		}
	}
	return node{}, false
}

// closureOf returns the instruction that binds the free variables of fn.
func closureOf(fn *ssa.Function) *ssa.MakeClosure {
	if uses := fn.Referrers(); uses != nil {
		for _, use := range *uses {
			if closure, ok := use.(*ssa.MakeClosure); ok {
				return closure
			}
		}
	}
	return nil
}

func fieldOf(address *ssa.FieldAddr) *types.Var {
	if s := structOf(address.X.Type()); s != nil {
		return s.Field(address.Field)
	}
	return nil // of a type parameter
}

// argument returns the instruction for a method call, and its nth argument.
func (f *flow) argument(call *ast.CallExpr, n int) (ssa.CallInstruction, ssa.Value) {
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

// calleeOf returns the function or method that call names, or nil.
func calleeOf(call ssa.CallInstruction) *types.Func {
	if static := call.Common().StaticCallee(); static != nil {
		fn, _ := static.Object().(*types.Func)
		return fn
	}
	return call.Common().Method
}

func calleeName(call ssa.CallInstruction) string {
	if fn := calleeOf(call); fn != nil {
		return fn.Name()
	}
	return ""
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
func (f *flow) aliases(v ssa.Value) []ssa.Value {
	var values []ssa.Value
	for _, n := range reachable(node{value: v}, func(n node) []node { return f.to[n] }) {
		if n.value != nil && n.value.Referrers() != nil {
			values = append(values, n.value)
		}
	}
	return values
}

// precedes reports whether a can run before b, in one call of their function.
func precedes(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() && dominates(a, b) {
		return true
	}
	seen := map[*ssa.BasicBlock]bool{}
	for queue := slices.Clone(a.Block().Succs); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, queue[0].Succs...)
		}
	}
	return seen[b.Block()]
}

// dominates reports whether a always runs before b, in their function.
func dominates(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return slices.Index(a.Block().Instrs, a) < slices.Index(a.Block().Instrs, b)
	}
	return a.Block().Dominates(b.Block())
}
