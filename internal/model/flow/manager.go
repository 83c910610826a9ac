package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/internal/model/library"
)

// A manager is what a package shows of how controller-runtime's client is configured.
type manager struct {
	mayBeDirect        bool // or as good as that
	uncached           []string
	cachesUnstructured bool
	hasFieldOwner      bool
}

// HasFieldOwner reports whether the package gives a client a field manager for all its requests.
func (p *Package) HasFieldOwner() bool { return p.manager.hasFieldOwner }

// ReadsLive reports whether controller-runtime's client reads objects of a type from the server.
func (p *Package) ReadsLive(t types.Type) bool {
	if library.IsUnstructured(t) {
		return !p.manager.cachesUnstructured
	}
	return slices.Contains(p.manager.uncached, strings.TrimSuffix(library.TypeName(t), "List"))
}

// readManager reads the client's options. A reconciler that holds the cache beside its
// client is a sign that the client has none.
func (p *Package) readManager() {
	m := &p.manager
	for variable := range p.AssignedVariables() {
		for _, store := range p.Assignments(variable) {
			switch library.OptionSetBy(store) {
			case library.NewClient:
				m.mayBeDirect = true
			case library.ReadYourWrites:
				m.mayBeDirect = m.mayBeDirect || library.IsOn(store.Val)
			case library.CacheUnstructured:
				m.cachesUnstructured = m.cachesUnstructured || library.IsOn(store.Val)
			case library.FieldOwner:
				m.hasFieldOwner = true
			case library.DisableFor:
				for _, example := range library.Elements(store.Val) {
					m.uncached = append(m.uncached, library.TypeName(library.Unwrap(example).Type()))
				}
			}
		}
	}
	m.uncached = slices.DeleteFunc(m.uncached, func(kind string) bool { return kind == "" })
	for _, named := range p.NamedTypes() {
		if fields, ok := named.Underlying().(*types.Struct); ok && library.Method(named, "Reconcile") != nil {
			for field := range fields.Fields() {
				m.mayBeDirect = m.mayBeDirect || library.IsManagerCache(field.Type())
			}
		}
	}
}
