package model

import (
	"cmp"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
	"github.com/statuskit/statuskit/internal/model/schema"
)

// A fact is all that other packages learn of a function, a type, a field or a package.
//
// Under go vet, facts come from direct imports only. So a fact is self-contained,
// and holds positions as text.
type fact struct {
	// Summaries has one for a function, and one for each implementation in view
	// of an interface method.
	Summaries []summary
	// Drives means that a controller calls this interface method, or the
	// callbacks that this function or field is given.
	Drives ir.Drive
	// Handled means that the package handles the conflict at each call of this interface method.
	Handled bool
	Markers schema.Markers
	// Stamps, on a package, has those of the package and of all that it imports.
	Stamps object.Stamps
	// Kubernetes, on a package, means that it or an import uses a Kubernetes library.
	Kubernetes bool
}

func (*fact) AFact()         {}
func (*fact) String() string { return "model" }

// A summary is what one function does. A part is nil if there is nothing to say.
type summary struct {
	Values      *flow.Summary
	Answers     *pathcond.Summary
	Errors      *conflict.Summary
	Conditions  *condition.Summary
	Comparisons *compare.Summary
	Effects     *effect.Summary
}

// facts holds the facts in a package's view, and its own until they are exported.
type facts struct {
	pass  *analysis.Pass
	known map[types.Object]*fact
	made  map[types.Object]*fact
}

func newFacts(pass *analysis.Pass) *facts {
	return &facts{pass, map[types.Object]*fact{}, map[types.Object]*fact{}}
}

// of returns the fact on an object, which is empty if there is none.
func (f *facts) of(object types.Object) *fact {
	known := cmp.Or(f.made[object], f.known[object])
	if known == nil {
		known = new(fact)
		if object.Pkg() != nil && object.Pkg() != f.pass.Pkg {
			f.pass.ImportObjectFact(object, known)
		}
		f.known[object] = known
	}
	return known
}

// own returns the fact that an object of this package is to get.
func (f *facts) own(object types.Object) *fact {
	if f.made[object] == nil {
		f.made[object] = new(fact)
	}
	return f.made[object]
}

// stamps returns those of the imported packages.
func (f *facts) stamps() (all []object.Stamps) {
	for _, imported := range f.pass.Pkg.Imports() {
		if known := new(fact); f.pass.ImportPackageFact(imported, known) {
			all = append(all, known.Stamps)
		}
	}
	return all
}

func (f *facts) export(ofPackage *fact) {
	f.pass.ExportPackageFact(ofPackage)
	for object, made := range f.made {
		f.pass.ExportObjectFact(object, made)
	}
}

// imported gives one layer its part of the summaries of other packages.
func imported[S any](f *facts, part func(summary) *S) func(*types.Func) []*S {
	return func(fn *types.Func) []*S {
		if fn.Pkg() == f.pass.Pkg {
			return nil
		}
		var parts []*S
		for _, s := range f.of(fn).Summaries {
			if part(s) != nil {
				parts = append(parts, part(s))
			}
		}
		return parts
	}
}
