package effect

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A Subject is a kind that a controller of the package is there for: it reads
// the object that its request or its queue names.
type Subject struct {
	Kind *types.Named
	// In is the function that has the object first, and At where it gets it.
	In *ssa.Function
	At token.Pos
}

// Subjects returns the subjects of the package's controllers.
func (p *Package) Subjects() []Subject {
	var subjects []Subject
	for _, fn := range p.flow.Functions {
		for _, call := range p.flow.Calls(fn) {
			if method := p.flow.MethodOf(library.TypedReconciler(call.Common()), "Reconcile"); method != nil {
				subjects = append(subjects, Subject{object.Kind(method.Params[len(method.Params)-1].Type()), method, method.Pos()})
			}
		}
		if !p.flow.OnReconcilePath(fn) {
			continue
		}
		for _, call := range p.flow.Calls(fn) {
			if call.Value() == nil || !p.flow.Reads(call) {
				continue
			}
			if kind := object.KindRead(p.flow, flow.Origin{Value: call.Value()}); kind != nil && p.takesKey(call) {
				subjects = append(subjects, Subject{kind, fn, call.Pos()})
				break
			}
		}
	}
	return slices.DeleteFunc(subjects, func(s Subject) bool { return s.Kind == nil })
}

// takesKey reports whether a call is given the name that a controller is asked to work on.
func (p *Package) takesKey(call ssa.CallInstruction) bool {
	isKey := func(o flow.Origin) bool {
		if taken, ok := o.Value.(*ssa.Call); ok {
			return library.TakesWork(&taken.Call)
		}
		return o.Param() != nil && library.IsRequest(o.Param().Type()) && !strings.HasSuffix(string(o.Path), ".Namespace")
	}
	return slices.ContainsFunc(call.Common().Args, func(arg ssa.Value) bool {
		return !flow.IsReference(arg.Type()) && slices.ContainsFunc(p.flow.TraceDataDeps(arg, "", call), isKey)
	})
}

// controllerName names the controller that a root belongs to, or is empty.
func (p *Package) controllerName(root *ssa.Function) string {
	if !p.flow.IsController(root) {
		return ""
	}
	if receiver := ir.Outermost(root).Signature.Recv(); receiver != nil {
		return library.TypeName(receiver.Type())
	}
	return root.String()
}
