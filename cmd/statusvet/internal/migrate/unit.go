package migrate

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A unit is what moves to a writer together: all status writes of one kind in
// one program, or in programs that share one of those writes.
type unit struct {
	*module
	kind     *types.Named
	writes   []*statusWrite
	programs []*load.Package
	hasPeers bool // other programs write this kind's status too
}

func (m *module) unitOf(first *statusWrite, all []*statusWrite) *unit {
	all = slices.DeleteFunc(slices.Clone(all), func(w *statusWrite) bool { return w.kind != first.kind })
	together := reachable(first, func(w *statusWrite) []*statusWrite {
		return slices.DeleteFunc(slices.Clone(all), func(other *statusWrite) bool { return !m.inAny(m.programs[w.Package], other.Package) })
	})
	u := &unit{module: m, kind: first.kind}
	for _, w := range all {
		if !slices.Contains(together, w) {
			u.hasPeers = u.hasPeers || !w.supportsTests
			continue
		}
		u.writes = append(u.writes, w)
		for _, program := range m.programs[w.Package] {
			if !slices.Contains(u.programs, program) {
				u.programs = append(u.programs, program)
			}
		}
	}
	return u
}

// members returns the packages of the unit's programs.
func (u *unit) members() []*code {
	return slices.DeleteFunc(slices.Clone(u.codes), func(c *code) bool { return !u.inAny(u.programs, c.Package) })
}

var errNoWriter = errors.New("run statusgen for it")

func (g *Migrator) offerWriters(m *module, findings []*analyze.Finding) {
	if len(findings) == 0 {
		return
	}
	writes := m.statusWrites()
	var units []*unit
	reported := map[*statusWrite][]*analyze.Finding{}
	for _, f := range findings {
		w := m.writeOf(f, writes)
		if w == nil {
			f.Note = noFix(errors.New("the kind of the object cannot be told; call Begin and Apply by hand"))
			continue
		}
		reported[w] = append(reported[w], f)
		if !slices.ContainsFunc(units, func(u *unit) bool { return slices.Contains(u.writes, w) }) {
			units = append(units, m.unitOf(w, writes))
		}
	}
	for _, u := range units {
		fix, refusals, err := g.plan(u, func(w *statusWrite) bool { return len(reported[w]) > 0 })
		for _, w := range u.writes {
			for _, f := range reported[w] {
				switch f.Fix = fix; {
				case refusals[w] != nil:
					f.Note = noFix(refusals[w])
				case err != nil && (g.Fixing || !errors.Is(err, errNoWriter)):
					f.Note = noFix(err)
				}
			}
		}
	}
}

// plan returns the fix for a unit. Or it says why there is none: for some writes, and for the rest.
func (g *Migrator) plan(u *unit, isReported func(*statusWrite) bool) (fix *edit.Fix, refusals map[*statusWrite]error, err error) {
	w := closestWriter(g.writers, u.kind, u.writes[0].Path)
	if err := u.checkView(w); err != nil {
		return nil, nil, err
	}
	var (
		updates []*update
		begins  []begin
		cures   bool
	)
	refusals, gaps := map[*statusWrite]error{}, map[*statusWrite]error{}
	fix = &edit.Fix{Message: fmt.Sprintf("Apply the status with %s.Writer", w.Name)}
	for _, write := range u.writes {
		update, refusal := write.asUpdate(w)
		if write.inPlace && len(g.quiet) > 0 {
			refusal = errors.New("the quiet client serves it")
		}
		var found *search
		if refusal == nil {
			found, refusal = u.graph().beginsFor(library.Classify(write.call.Common()).Object, u.kind)
		}
		if refusal != nil {
			if refusals[write] = refusal; err == nil {
				err = fmt.Errorf("a program's status writes of one kind move together, and the one at %s cannot: %w", write, refusal)
			}
			continue
		}
		updates, begins = append(updates, update), append(begins, found.begins...)
		if gap := found.gap(); gap == nil {
			cures = cures || isReported(write)
		} else if gaps[write] = gap; isReported(write) {
			fix.Left = append(fix.Left, fmt.Sprintf("The write at %s still conflicts when the cache lags: %v.", write, gap))
		}
	}
	if err != nil {
		return nil, refusals, err
	}
	if !cures {
		return nil, gaps, nil
	}

	var sites []site
	for _, update := range updates {
		sites = append(sites, update.site)
	}
	for _, b := range begins {
		sites = append(sites, b.site)
	}
	writerAt, err := u.wire(fix, w, sites, updates)
	if err != nil {
		return nil, nil, err
	}
	for _, b := range begins {
		for _, update := range updates {
			update.takeOver(&b)
		}
		fix.Add(b.edits(writerAt(b.site))...)
	}
	for _, update := range updates {
		fix.Add(update.edits(writerAt(update.site))...)
	}
	u.grantWriter(fix, updates)
	u.addGenerateLine(fix, w.Package)
	checkDockerfile(fix, w.Package)
	return fix, nil, nil
}

var spellsStatusWrite = regexp.MustCompile(`\.Status\(\)\.(Update|Patch|Apply)\(|\.(Update|Apply)Status\(`)

// checkView fails if the writer cannot be used, or if a write may be out of view.
func (u *unit) checkView(w *writer) error {
	name := u.kind.Obj().Name()
	for _, p := range u.packages {
		if len(p.Errors) == 0 {
			continue
		}
		knowsKind := slices.ContainsFunc(dependencies(p), func(d *load.Package) bool { return d.Types == u.kind.Obj().Pkg() })
		if w == nil && knowsKind && isOutput(p) || w != nil && slices.Contains(dependencies(w.Package), p) {
			return errBroken(p)
		}
		if w != nil && knowsKind && u.inAny(u.programs, p) {
			return fmt.Errorf("%s does not compile, and may write the status of a %s too", p.Path, name)
		}
	}
	if w == nil {
		return fmt.Errorf("%s has no generated writer in this module; %w", name, errNoWriter)
	}
	if w.Types.Scope().Lookup("OwnsAllExcept") == nil {
		return fmt.Errorf("%s is from an older statusgen, whose Begin does not carry over to a copy; run statusgen again", w.Path)
	}
	for _, c := range u.members() {
		for file, text := range c.unloadedFiles() {
			if !isTest(file) && spellsStatusWrite.Match(text) && slices.Contains(c.Types.Imports(), u.kind.Obj().Pkg()) {
				return fmt.Errorf("%s is for another platform or build tag, and may write the status of a %s too; migrate by hand", c.relative(file), name)
			}
		}
	}
	return nil
}
