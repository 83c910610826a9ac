// Package inject finds the places in an operator where one small edit makes a
// real fault.
//
// It shares no code with the analyzers that it measures. It reads syntax and
// types alone, and passes over every place where it is in doubt.
package inject

import (
	"go/token"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/internal/codemod"
)

// A Kind is a way to plant a fault.
type Kind struct {
	Name string
	Rule string // that should report it
	find func(*Program, inspector.Cursor) edit
}

// An edit plants a fault. It is nil for a node that is no place for one.
type edit func(*codemod.Change)

// Kinds lists all kinds.
var Kinds = []Kind{
	{"drop-deepcopy", "cachemutation", (*Program).dropDeepCopy},
	{"stamp-message", "conditionfields", (*Program).stampMessage},
	{"append-for-setter", "conditionlist", (*Program).appendForSetter},
	{"drop-search", "conditionlist", (*Program).dropSearch},
	{"stamp-object", "deadguard", (*Program).stampObject},
	{"drop-reread", "staleretry", (*Program).dropReread},
	{"drop-clearing", "stuckcondition", (*Program).dropClearing},
	{"omit-clearing", "stuckcondition", (*Program).omitClearing},
	{"stamp-after-setter", "transitiontime", (*Program).stampAfterSetter},
	{"stamp-in-setter", "transitiontime", (*Program).stampInSetter},
	{"drop-guard", "unguardedupdate", (*Program).dropGuard},
}

// A Fault is one that can be planted.
type Fault struct {
	Position token.Position
	pkg      *packages.Package
	edit     edit
}

// Faults returns the faults of a kind, in the order of the source.
func (p *Program) Faults(kind Kind) (faults []Fault) {
	for file := range p.files.Children() {
		pkg := p.owner(file)
		for c := range file.Preorder() {
			if edit := kind.find(p, c); edit != nil {
				faults = append(faults, Fault{pkg.Fset.Position(c.Node().Pos()), pkg, edit})
			}
		}
	}
	return faults
}

// Package returns the path of the package that the fault is in.
func (f Fault) Package() string { return f.pkg.PkgPath }

// Plant returns the faulty files without writing them, or an error if they do not compile.
func (f Fault) Plant() (*codemod.Result, error) {
	change := codemod.New([]*packages.Package{f.pkg})
	f.edit(change)
	return change.Apply(f.pkg.Module.Dir)
}
