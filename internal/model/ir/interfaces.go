package ir

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

type dispatchKey struct {
	receiver types.Type
	method   *types.Func
}

// addConcrete records a type that may stand behind an interface. Fakes that
// live outside test files are no evidence of what runs in a cluster.
func (p *Package) addConcrete(named *types.Named) {
	name := strings.ToLower(named.Obj().Name())
	if types.IsInterface(named) || strings.Contains(name, "fake") || strings.Contains(name, "mock") {
		return
	}
	if named = named.Origin(); !slices.Contains(p.concrete, named) {
		p.concrete = append(p.concrete, named)
	}
}

// implementations returns the methods in view that a call of an interface
// method may run: those of this package's types, and of the types that it
// converts to an interface.
func (p *Package) implementations(receiver types.Type, method *types.Func) []*types.Func {
	key := dispatchKey{receiver, method}
	methods, ok := p.dispatched[key]
	if ok {
		return methods
	}
	for _, named := range p.concrete {
		obj, _, _ := types.LookupFieldOrMethod(named, true, method.Pkg(), method.Name())
		candidate, ok := obj.(*types.Func)
		if ok && !types.IsInterface(candidate.Signature().Recv().Type()) && implements(named, receiver) && !p.wiredElsewhere(named, receiver) && !slices.Contains(methods, candidate.Origin()) {
			methods = append(methods, candidate.Origin())
		}
	}
	p.dispatched[key] = methods
	return methods
}

func (p *Package) noteConversion(conversion *ssa.MakeInterface) {
	from, to := library.Named(conversion.X.Type()), library.Named(conversion.Type())
	if from != nil && to != nil && p.InProject(to.Obj().Pkg()) {
		if !slices.Contains(p.conversions[from.Origin()], to.Origin()) {
			p.conversions[from.Origin()] = append(p.conversions[from.Origin()], to.Origin())
		}
		p.converted[to.Origin()] = true
	}
}

// wiredElsewhere reports whether a type fits an interface by chance: the package
// puts other types in that interface, and this type only in unrelated ones.
func (p *Package) wiredElsewhere(named *types.Named, receiver types.Type) bool {
	iface := library.Named(receiver)
	if iface == nil || !p.converted[iface.Origin()] || len(p.conversions[named]) == 0 {
		return false
	}
	return !slices.ContainsFunc(p.conversions[named], func(to *types.Named) bool { return embeds(to, iface.Origin()) })
}

// embeds reports whether an interface is another, or is declared in terms of it.
func embeds(outer, inner *types.Named) bool {
	iface, ok := outer.Underlying().(*types.Interface)
	return outer.Origin() == inner || ok && slices.ContainsFunc(slices.Collect(iface.EmbeddedTypes()), func(t types.Type) bool {
		return library.Named(t) != nil && embeds(library.Named(t), inner)
	})
}

// implements is types.Implements for a pointer to named. Where type parameters
// are involved, methods of the right names and lengths are enough.
func implements(named *types.Named, receiver types.Type) bool {
	iface, ok := receiver.Underlying().(*types.Interface)
	if !ok {
		return false
	}
	declared := library.Named(receiver)
	if named.TypeParams().Len() == 0 && declared != nil && declared.TypeParams().Len() == 0 {
		return types.Implements(types.NewPointer(named), iface)
	}
	for wanted := range iface.Methods() {
		obj, _, _ := types.LookupFieldOrMethod(named, true, wanted.Pkg(), wanted.Name())
		method, ok := obj.(*types.Func)
		if !ok || method.Signature().Params().Len() != wanted.Signature().Params().Len() ||
			method.Signature().Results().Len() != wanted.Signature().Results().Len() {
			return false
		}
	}
	return true
}

// indexInterfaces links the methods of this package to the exported methods of
// its own interfaces, through which other packages can call them.
func (p *Package) indexInterfaces() {
	for _, named := range p.NamedTypes() {
		iface, ok := named.Underlying().(*types.Interface)
		if !ok {
			continue
		}
		for abstract := range iface.ExplicitMethods() {
			if !abstract.Exported() || abstract.Pkg() != p.Types {
				continue
			}
			for _, method := range p.implementations(named, abstract) {
				if body := p.bodyOf(method); body != nil && !slices.Contains(p.implemented[body], abstract) {
					p.implemented[body] = append(p.implemented[body], abstract)
				}
			}
		}
	}
}

// NamedTypes returns the types that the package declares outside test files.
func (p *Package) NamedTypes() []*types.Named {
	return slices.DeleteFunc(declaredTypes(p.Types), func(named *types.Named) bool {
		return isTestFile(p.Fset, named.Obj().Pos())
	})
}

func declaredTypes(pkg *types.Package) []*types.Named {
	var all []*types.Named
	for _, name := range pkg.Scope().Names() {
		if declared, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !declared.IsAlias() {
			if named, ok := declared.Type().(*types.Named); ok {
				all = append(all, named)
			}
		}
	}
	return all
}
