package ir

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Param names a parameter in a way that a summary can carry. Index counts the receiver.
type Param struct {
	Func  int // the function's place in Package.Functions
	Index int
}

// ParamOf returns the name of a parameter.
func (p *Package) ParamOf(param *ssa.Parameter) Param {
	return Param{p.numbers[param.Parent()], slices.Index(param.Parent().Params, param)}
}

// Parameter is the inverse of ParamOf.
func (p *Package) Parameter(param Param) *ssa.Parameter {
	return p.Functions[param.Func].Params[param.Index]
}

// InScope reports whether a parameter belongs to fn, or to a function around it.
func (p *Package) InScope(param Param, fn *ssa.Function) bool {
	return fn != nil && (p.Functions[param.Func] == fn || p.InScope(param, fn.Parent()))
}

// A Hop is a step out of a function, to an instruction that runs it.
type Hop struct {
	At ssa.Instruction

	callee   *ssa.Function
	imported bool
	args     []ssa.Value // nil where the function is only passed on
}

// Hop returns the step from the callee to the call.
func (c Call) Hop() Hop {
	return Hop{At: c.Site, callee: c.Body, imported: c.Body == nil, args: c.Args}
}

// Arg reports whether a hop binds a parameter, and returns the argument. An
// imported summary names no parameters but its own, so its call binds them all.
func (p *Package) Arg(hop Hop, param Param) (arg ssa.Value, bound bool) {
	if param.Index < len(hop.args) && (hop.imported || p.Functions[param.Func] == hop.callee) {
		return hop.args[param.Index], true
	}
	return nil, hop.imported
}
