package analyze

import (
	"cmp"
	"go/types"
	"os"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"
)

// newPass leaves out AllObjectFacts and AllPackageFacts. Their answers differ
// from driver to driver, so no rule may use them.
func (u *unit) newPass(a *analysis.Analyzer) *analysis.Pass {
	return &analysis.Pass{
		Analyzer:   a,
		Fset:       u.source.Fset,
		Files:      u.source.Files,
		Pkg:        u.source.Types,
		TypesInfo:  u.source.Info,
		TypesSizes: u.source.Sizes,
		Module:     cmp.Or(u.source.Module, &analysis.Module{}),
		ResultOf:   map[*analysis.Analyzer]any{},
		ReadFile:   os.ReadFile,

		ImportObjectFact: func(object types.Object, fact analysis.Fact) bool {
			return u.facts.get(factKey{object: object}, fact)
		},
		ExportObjectFact: func(object types.Object, fact analysis.Fact) {
			if object.Pkg() != u.source.Types {
				panic("fact about " + object.String() + ", which belongs to another package")
			}
			u.facts.set(factKey{object: object}, fact)
		},
		ImportPackageFact: func(pkg *types.Package, fact analysis.Fact) bool {
			return u.facts.get(factKey{pkg: pkg}, fact)
		},
		ExportPackageFact: func(fact analysis.Fact) {
			u.facts.set(factKey{pkg: u.source.Types}, fact)
		},
	}
}

// facts holds the facts of all packages. One table is enough, since a package
// can only name the objects of its dependencies, and those are finished.
type facts struct {
	table sync.Map // factKey to analysis.Fact
}

type factKey struct {
	object types.Object
	pkg    *types.Package
	kind   reflect.Type
}

func (f *facts) set(key factKey, fact analysis.Fact) {
	key.kind = reflect.TypeOf(fact)
	f.table.Store(key, fact)
}

func (f *facts) get(key factKey, into analysis.Fact) bool {
	key.kind = reflect.TypeOf(into)
	fact, ok := f.table.Load(key)
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}
