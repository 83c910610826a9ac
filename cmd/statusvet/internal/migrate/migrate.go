// Package migrate offers the fixes that move a module onto what statusgen has
// generated: its managers onto the quiet client (quiet.go), or else its status
// updates onto the writers.
//
// A writer must see every write, so one fix covers all of a program's status
// writes of one kind (unit.go). Each becomes an Apply (write.go), Begin is called
// after each read that can reach one (origins.go, begin.go), and the program gets
// one writer (wiring.go).
//
// An Apply with no Begin stores what the update did, and conflicts where it did.
// A Begin after a change would lose that change. So Begin goes straight after a
// read or nowhere, and what is missing is left for a person.
package migrate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/library"
)

// staleRule is the rule whose findings are migrated.
const staleRule = "cachedstatus"

// An Analysis loads packages, shows each source to observe, and keeps the models of those that match.
type Analysis func(patterns []string, observe func(*load.Source)) ([]*load.Package, []*analyze.Unit, error)

// A Migrator learns of generated code as packages are loaded, and then offers fixes.
type Migrator struct {
	// Fixing says that the user has asked for fixes, and so should be told
	// about a kind that has no writer.
	Fixing bool

	mutex   sync.Mutex
	writers []*writer
	quiet   []*load.Package
}

// Observe must see every source. Calls may be concurrent.
func (m *Migrator) Observe(source *load.Source) {
	if !slices.ContainsFunc(source.Files, madeByStatusgen) {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if w := writerIn(source); w != nil {
		m.writers = append(m.writers, w)
	} else if library.IsQuietPackage(source.Types) {
		m.quiet = append(m.quiet, source.Package)
	}
}

// Offer gives each cachedstatus finding a fix, or a note on why it has none. The
// patterns may have left out a write, a read or a writer, so it plans on whole
// modules, which it gets from analyse.
func (m *Migrator) Offer(result *analyze.Result, analyse Analysis) error {
	stale := slices.DeleteFunc(slices.Clone(result.Findings), func(f *analyze.Finding) bool { return f.Rule != staleRule })
	if !m.Fixing && (len(stale) == 0 || len(m.writers)+len(m.quiet) == 0) {
		return nil
	}
	generated := &Migrator{Fixing: m.Fixing}
	packages, units, err := analyse(wholeModules(result.Packages), generated.Observe)
	if err != nil {
		return err
	}
	defer func() {
		// A fault in planning must not cost the user the findings.
		if cause := recover(); cause != nil {
			result.Fixes = nil
			for _, f := range stale {
				f.Fix, f.Note = nil, noFix(fmt.Errorf("internal error, please report it: %v", cause))
			}
		}
	}()
	mod := newModule(packages, units, result.Packages)
	for _, c := range mod.codes {
		result.AddText(c.Text)
	}
	// One that the patterns do not reach may be another operator's.
	generated.quiet = slices.DeleteFunc(generated.quiet, func(p *load.Package) bool {
		return !slices.ContainsFunc(m.quiet, func(reached *load.Package) bool { return reached.Path == p.Path })
	})
	if len(generated.quiet) > 0 {
		stale = mod.offerQuiet(generated.quiet, result, stale)
	}
	if len(generated.writers) > 0 || m.Fixing {
		generated.offerWriters(mod, stale)
	}
	return nil
}

func noFix(why error) string { return "no automatic fix: " + why.Error() }
