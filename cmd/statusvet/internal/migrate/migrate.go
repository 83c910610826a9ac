// Package migrate offers fixes that move status updates to the writers that
// statusgen has generated.
//
// One fix has three parts: the write becomes an Apply (write.go), Begin is
// called after each read that can reach it (origins.go, begin.go), and the
// package gets a writer (wiring.go). The danger is a Begin that comes after the
// status was changed, as Apply would then see nothing to write. Wherever the
// code does not rule that out, there is no fix, and a note says what to do.
package migrate

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"sync"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
)

// Rule is the rule whose findings are migrated.
const Rule = "cachedstatus"

// A Migrator learns about the packages as they are loaded, and then offers fixes.
type Migrator struct {
	// Fixing says that the user has asked for fixes, and so should be told
	// about a kind that has no writer.
	Fixing bool

	mutex          sync.Mutex
	writers        []*writer
	usedGeneration map[*types.Var]bool // the ObservedGeneration fields that hand-written code mentions
}

// Observe must see every source. Calls may be concurrent.
func (m *Migrator) Observe(source *load.Source) {
	w, fields := writerIn(source), generationFieldsUsed(source)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if w != nil {
		m.writers = append(m.writers, w)
	}
	if m.usedGeneration == nil {
		m.usedGeneration = map[*types.Var]bool{}
	}
	for _, field := range fields {
		m.usedGeneration[field] = true
	}
}

// Offer gives each cachedstatus finding a fix, or a note on why it has none.
func (m *Migrator) Offer(result *analyze.Result) {
	if len(m.writers) == 0 && !m.Fixing {
		return
	}
	bySource := map[*load.Source][]*analyze.Finding{}
	for _, f := range result.Findings {
		if f.Rule == Rule {
			bySource[f.Source] = append(bySource[f.Source], f)
		}
	}
	for source, findings := range bySource {
		m.offerIn(newCode(source, findings[0].Model, result.Packages), findings)
	}
}

// A migration is the plan for one finding.
type migration struct {
	finding *analyze.Finding
	write   *write
	begins  []begin
}

func (m *Migrator) offerIn(c *code, findings []*analyze.Finding) {
	defer func() {
		// A fault in planning must not cost the user the findings.
		if cause := recover(); cause != nil {
			for _, f := range findings {
				f.Fix, f.Note = nil, fmt.Sprintf("no automatic fix: internal error, please report it: %v", cause)
			}
		}
	}()
	var writers []*writer
	plans := map[*writer][]migration{}
	for _, f := range findings {
		w, plan, err := m.plan(c, f)
		switch {
		case errors.Is(err, errNoWriter) && !m.Fixing:
		case err != nil:
			f.Note = "no automatic fix: " + err.Error()
		default:
			if !slices.Contains(writers, w) {
				writers = append(writers, w)
			}
			plans[w] = append(plans[w], plan)
		}
	}
	for _, w := range writers {
		wired, err := c.wire(w, plans[w])
		for _, plan := range plans[w] {
			if err != nil {
				plan.finding.Note = "no automatic fix: " + err.Error()
				continue
			}
			fix := &edit.Fix{
				Message: fmt.Sprintf("Apply the status with %s.Writer", w.pkg.Name()),
				Edits:   slices.Concat(wired.edits, plan.write.edits(c, wired)),
				Imports: wired.imports,
			}
			for _, b := range plan.begins {
				fix.Edits = append(fix.Edits, b.edits(c, wired)...)
			}
			plan.finding.Fix = fix
		}
	}
}

var errNoWriter = errors.New("run statusgen, and name its output among the packages")

func (m *Migrator) plan(c *code, f *analyze.Finding) (*writer, migration, error) {
	write, err := c.writeAt(f.Pos, f.End)
	if err != nil {
		return nil, migration{}, err
	}
	w := closestWriter(m.writers, write.kind, c.Path)
	if w == nil {
		return nil, migration{}, fmt.Errorf("%s has no generated writer; %w", write.kind.Obj().Name(), errNoWriter)
	}
	if err := write.fits(w); err != nil {
		return nil, migration{}, err
	}
	call, object := c.graph().argument(write.call, objectIndex)
	if call == nil {
		return nil, migration{}, errors.New("the call is never reached")
	}
	begins, err := c.beginsFor(object, write.kind)
	if err != nil {
		return nil, migration{}, err
	}
	if field := generationField(write.kind); m.usedGeneration[field] && !c.graph().stampsBefore(call, field) {
		return nil, migration{}, errors.New("the writer always sets status.observedGeneration, and this code may not have set it here; " +
			"set it before this write, and report failure in a condition")
	}
	return w, migration{finding: f, write: write, begins: begins}, nil
}
