package migrate

import (
	"cmp"
	"go/types"
	"path/filepath"
	"slices"
	"sync"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/settings"
)

// A module is all the code of the modules that the patterns touch.
type module struct {
	packages []*load.Package // with their dependencies, each after its imports
	codes    []*code         // the module's own packages that have no errors, by path
	byTypes  map[*types.Package]*code
	programs map[*load.Package][]*load.Package // those that a package is part of
	graph    func() *graph
}

// wholeModules returns patterns for all of the modules around the roots.
func wholeModules(packages []*load.Package) []string {
	var patterns []string
	for _, p := range packages {
		switch {
		case !p.Root || len(p.GoFiles) == 0:
		case p.Path == "command-line-arguments":
			patterns = append(patterns, p.Dir)
		case settings.IsDependency(p.Module):
			patterns = append(patterns, p.Path)
		default: // the second, for a directory that "..." passes over
			patterns = append(patterns, filepath.Join(p.Module.Dir, "..."), p.Path)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// newModule may edit only the packages that are roots among asked.
func newModule(packages []*load.Package, units []*analyze.Unit, asked []*load.Package) *module {
	m := &module{packages: packages, byTypes: map[*types.Package]*code{}, programs: map[*load.Package][]*load.Package{}}
	for _, unit := range units {
		c := newCode(unit, slices.ContainsFunc(asked, func(p *load.Package) bool { return p.Root && p.Dir == unit.Dir }))
		m.codes, m.byTypes[c.Types] = append(m.codes, c), c
	}
	slices.SortFunc(m.codes, func(a, b *code) int { return cmp.Compare(a.Path, b.Path) })
	m.graph = sync.OnceValue(func() *graph { return newGraph(m.codes) })

	// A program is a main package and what it imports. Of the rest, such as a
	// library or a test's helpers, each package that nothing imports stands for one.
	for _, p := range packages {
		if p.Root && p.Name == "main" {
			m.link(p, p, nil)
		}
	}
	inMain := func(p *load.Package) bool { return len(m.programs[p]) > 0 && m.programs[p][0].Name == "main" }
	for _, p := range slices.Backward(packages) {
		if p.Root && len(m.programs[p]) == 0 {
			m.link(p, p, inMain)
		}
	}
	return m
}

func (m *module) link(program, p *load.Package, skip func(*load.Package) bool) {
	if p.Root && !slices.Contains(m.programs[p], program) && (skip == nil || !skip(p)) {
		m.programs[p] = append(m.programs[p], program)
		for _, imported := range p.Imports() {
			m.link(program, imported, skip)
		}
	}
}

// inAny reports whether p is part of one of the programs.
func (m *module) inAny(programs []*load.Package, p *load.Package) bool {
	return slices.ContainsFunc(m.programs[p], func(program *load.Package) bool { return slices.Contains(programs, program) })
}

// dependencies returns p and all that it imports, directly or not.
func dependencies(p *load.Package) []*load.Package {
	return reachable(p, (*load.Package).Imports)
}

// reachable returns start, and what edges lead to from it.
func reachable[N comparable](start N, edges func(N) []N) []N {
	found, seen := []N{start}, map[N]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges(found[i]) {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found
}
