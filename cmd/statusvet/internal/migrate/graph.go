package migrate

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A graph knows where the objects of a module can go: through variables, fields,
// lists, calls and returns, in all packages at once. Unlike Origins it ignores
// order, and so errs towards "can".
type graph struct {
	from, to map[node][]node
	callers  map[*ssa.Function][]ssa.CallInstruction
	codeOf   map[*ssa.Function]*code

	bodies  map[*types.Func]*ssa.Function
	methods map[string][]*ssa.Function
	values  typeutil.Map // by signature, the []*ssa.Function that are used as values
}

// A node is a value, or else a place that holds one.
type node struct {
	value    ssa.Value
	cell     ssa.Value    // the address of a local variable
	variable types.Object // a package variable, or a field in all structs at once
}

func newGraph(codes []*code) *graph {
	g := &graph{
		from:    map[node][]node{},
		to:      map[node][]node{},
		callers: map[*ssa.Function][]ssa.CallInstruction{},
		codeOf:  map[*ssa.Function]*code{},
		bodies:  map[*types.Func]*ssa.Function{},
		methods: map[string][]*ssa.Function{},
	}
	var functions []*ssa.Function
	for _, c := range codes {
		for _, fn := range c.functions() {
			functions, g.codeOf[fn] = append(functions, fn), c
			if declared, ok := fn.Object().(*types.Func); ok {
				if g.bodies[declared] = fn; fn.Signature.Recv() != nil {
					g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
				}
			}
		}
	}
	for _, step := range []func(ssa.Instruction){g.noteFunctionValues, g.add} {
		for _, fn := range functions {
			for instruction := range ir.Instructions(fn) {
				step(instruction)
			}
		}
	}
	return g
}

// body returns the code behind a function, an instance or a method value, or nil.
func (g *graph) body(fn *ssa.Function) *ssa.Function {
	if declared, ok := fn.Object().(*types.Func); ok {
		return g.bodies[declared.Origin()]
	}
	if g.codeOf[fn] == nil {
		return nil
	}
	return fn
}

func (g *graph) noteFunctionValues(instruction ssa.Instruction) {
	call, _ := instruction.(ssa.CallInstruction)
	for _, operand := range instruction.Operands(nil) {
		fn, ok := (*operand).(*ssa.Function)
		if !ok || g.body(fn) == nil || call != nil && operand == &call.Common().Value {
			continue
		}
		if known, _ := g.values.At(fn.Signature).([]*ssa.Function); !slices.Contains(known, g.body(fn)) {
			g.values.Set(fn.Signature, append(known, g.body(fn)))
		}
	}
}

// callees goes by types, as class hierarchy analysis does.
func (g *graph) callees(call *ssa.CallCommon) []*ssa.Function {
	switch static := call.StaticCallee(); {
	case call.IsInvoke():
		return slices.DeleteFunc(slices.Clone(g.methods[call.Method.Name()]), func(method *ssa.Function) bool {
			return !types.Identical(method.Signature, call.Method.Signature())
		})
	case static == nil:
		functions, _ := g.values.At(call.Signature()).([]*ssa.Function)
		return functions
	case g.body(static) != nil:
		return []*ssa.Function{g.body(static)}
	}
	return nil
}

func (g *graph) link(from, to node) {
	g.from[to], g.to[from] = append(g.from[to], from), append(g.to[from], to)
}

func (g *graph) copy(from, to ssa.Value) {
	if to != nil && mayHoldObject(to.Type()) {
		g.link(node{value: from}, node{value: to})
	}
}

// mayHoldObject only keeps the graph small.
func mayHoldObject(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Signature:
		return false
	}
	return !library.IsError(t) && !library.IsType(t, "context", "Context")
}

func (g *graph) add(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Phi:
		for _, edge := range i.Edges {
			g.copy(edge, i)
		}
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.MultiConvert, *ssa.Slice, *ssa.IndexAddr:
		g.copy(*i.Operands(nil)[0], i.(ssa.Value))
	case *ssa.TypeAssert:
		g.copy(i.X, ir.Result(i, 0))
	case *ssa.MakeClosure:
		for n, binding := range i.Bindings {
			g.copy(binding, i.Fn.(*ssa.Function).FreeVars[n])
		}
	case *ssa.Field:
		g.link(node{variable: library.FieldOf(i.X.Type(), i.Field).Origin()}, node{value: i})
	case *ssa.Store:
		if element, ok := i.Addr.(*ssa.IndexAddr); ok {
			g.copy(i.Val, element.X)
		} else if place, ok := g.placeOf(i.Addr, i.Parent()); ok && mayHoldObject(i.Val.Type()) {
			g.link(node{value: i.Val}, place)
		}
	case *ssa.UnOp:
		if place, ok := g.placeOf(i.X, i.Parent()); ok && i.Op == token.MUL && mayHoldObject(i.Type()) {
			g.link(place, node{value: i})
		}
	case ssa.CallInstruction:
		g.addCall(i)
	}
}

func (g *graph) addCall(site ssa.CallInstruction) {
	common := site.Common()
	if request := library.Classify(common); request.Verb != library.None || library.IsDeepCopy(common) {
		if request.Verb == library.Update && request.Status && !request.InPlace {
			g.copy(request.Object, ir.ResultOf(site, 0)) // the applied object will stand in for the answer
		}
		return
	}
	if call, ok := site.(*ssa.Call); ok && library.CallsBuiltin(call, "append") {
		for _, arg := range common.Args {
			g.copy(arg, call)
		}
	}
	for _, callee := range g.callees(common) {
		g.callers[callee] = append(g.callers[callee], site)
		for n, arg := range common.Args {
			g.copy(arg, callee.Params[len(callee.Params)-len(common.Args)+n])
		}
		for _, exit := range g.codeOf[callee].Flow.Exits(callee) {
			for n, returned := range exit.Results {
				g.copy(returned, ir.ResultOf(site, n))
			}
		}
	}
}

// placeOf returns what holds the value at an address. A list stands for its
// items, and a pointer to an object for the struct behind it.
func (g *graph) placeOf(address ssa.Value, in *ssa.Function) (node, bool) {
	address = g.codeOf[in].Flow.Variable(address)
	if pointee(address.Type()) != nil && library.IsObject(address.Type()) {
		return node{value: address}, true
	}
	switch a := address.(type) {
	case *ssa.Alloc:
		return node{cell: a}, true
	case *ssa.Global:
		return node{variable: a.Object()}, true
	case *ssa.IndexAddr:
		return node{value: a}, true
	case *ssa.FieldAddr:
		if fieldOf(a).Name() == "Items" && library.IsObject(a.X.Type()) {
			return node{value: a.X}, true
		}
		return node{variable: fieldOf(a)}, true
	}
	return node{}, false
}

func fieldOf(address *ssa.FieldAddr) *types.Var {
	return library.FieldOf(address.X.Type(), address.Field).Origin()
}

// producer is the inverse of ir.Result.
func producer(v ssa.Value) ssa.Value {
	if extract, ok := v.(*ssa.Extract); ok {
		return extract.Tuple
	}
	return v
}

// arguments leaves out the receiver.
func arguments(call ssa.CallInstruction) []ssa.Value {
	args := call.Common().Args
	return args[len(args)-call.Common().Signature().Params().Len():]
}

// aliases returns the values that may be, or hold, the pointer v.
func (g *graph) aliases(v ssa.Value) []ssa.Value {
	return valuesOf(reachable(node{value: v}, func(n node) []node { return g.to[n] }))
}

// sources is the inverse of aliases.
func (g *graph) sources(v ssa.Value) []ssa.Value {
	return valuesOf(reachable(node{value: v}, func(n node) []node { return g.from[n] }))
}

func valuesOf(nodes []node) []ssa.Value {
	var values []ssa.Value
	for _, n := range nodes {
		if n.value != nil && n.value.Referrers() != nil {
			values = append(values, n.value)
		}
	}
	return values
}
