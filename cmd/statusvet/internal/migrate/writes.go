package migrate

import (
	"errors"
	"fmt"
	"go/types"
	"path"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A statusWrite is a call that stores the status of one kind, in whatever way.
type statusWrite struct {
	*code
	call     ssa.CallInstruction
	kind     *types.Named
	where    ir.Line // of the request itself, which may be in a dependency
	inPlace  bool    // it goes through controller-runtime
	obstacle error   // why it is no plain update
}

func (w *statusWrite) String() string { return w.place(w.call.Pos()) }

// statusWrites returns those of the whole module.
func (m *module) statusWrites() []*statusWrite {
	var all []*statusWrite
	add := func(w statusWrite, objects ...ssa.Value) {
		for _, w.kind = range m.kindsOf(objects) {
			all = append(all, new(w))
		}
	}
	for _, c := range m.codes {
		for _, fn := range c.functions() {
			for _, call := range c.Flow.Calls(fn) {
				request, callee := library.Classify(call.Common()), library.Callee(call.Common())
				w := statusWrite{code: c, call: call, where: c.Flow.Where(call.Pos()), inPlace: request.InPlace}
				switch {
				case request.DryRun || request.Verb.Reads():
				case request.Status && request.Verb == library.Update:
					add(w, request.Object)
				case request.Status, request.Verb == library.CreateOrPatch && c.touchesStatus(request.Mutate):
					w.obstacle = errors.New("it is a patch, which may send less than Apply would; make it an update, or use statusgen -quiet")
					add(w, request.Object, ir.ResultOf(call, 0))
				case callee != nil && callee.Name() == "Patch" && library.WritesCarefully(library.PathOf(callee)):
					w.obstacle, w.inPlace = errors.New("a library's patch helper makes it; use statusgen -quiet"), true
					add(w, call.Common().Args...)
				}
			}
		}
		for _, site := range c.writeSites() {
			if dir := path.Dir(string(site.Where)); site.InHelper() && !slices.ContainsFunc(m.codes, func(c *code) bool { return c.Path == dir }) {
				add(statusWrite{
					code: c, call: site.Call(), where: site.Where, inPlace: isInPlace(site),
					obstacle: fmt.Errorf("a helper in %s makes it; call Begin and Apply in its place", dir),
				}, site.Call().Common().Args...)
			}
		}
	}
	return all
}

// writeSites returns the places where the analysis sees a status write start.
func (c *code) writeSites() []*effect.Site[effect.Write] {
	if c.Flow == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Effects.Writes()), func(site *effect.Site[effect.Write]) bool {
		return !slices.ContainsFunc(site.Outcomes, func(w effect.Write) bool { return w.Status })
	})
}

func (c *code) touchesStatus(mutate ssa.Value) bool {
	return slices.ContainsFunc(c.Flow.FunctionsIn(mutate), func(fn *ssa.Function) bool {
		for instruction := range ir.Instructions(fn) {
			if field, ok := instruction.(*ssa.FieldAddr); ok && fieldOf(field).Name() == "Status" {
				return true
			}
		}
		return false
	})
}

// kindsOf returns the kinds that some values may be.
func (m *module) kindsOf(values []ssa.Value) []*types.Named {
	var kinds []*types.Named
	for _, v := range values {
		if v == nil || !library.IsObject(v.Type()) {
			continue
		}
		candidates := []ssa.Value{library.Unwrap(v)}
		if pointee(candidates[0].Type()) == nil {
			candidates = m.graph().sources(v)
		}
		for _, candidate := range candidates {
			if kind := pointee(candidate.Type()); kind != nil && library.IsObject(candidate.Type()) && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// siteOf returns the place of a finding, which is from another load of the same text, or nil.
func (m *module) siteOf(f *analyze.Finding) *effect.Site[effect.Write] {
	start, end := f.Position(), f.EndPosition()
	for _, c := range m.codes {
		if c.Dir != f.Source.Dir {
			continue
		}
		for _, site := range c.writeSites() {
			if at := c.Fset.Position(ir.Pos(site.At)); at.Filename == start.Filename && start.Offset <= at.Offset && at.Offset <= end.Offset {
				return site
			}
		}
	}
	return nil
}

func isInPlace(site *effect.Site[effect.Write]) bool {
	return slices.ContainsFunc(site.Outcomes, func(w effect.Write) bool { return w.InPlace })
}

// writeOf returns the write that a finding is about, or nil.
func (m *module) writeOf(f *analyze.Finding, writes []*statusWrite) *statusWrite {
	site := m.siteOf(f)
	for _, w := range writes {
		if site != nil && (w.call == site.At || w.where == site.Where && site.InHelper()) &&
			slices.ContainsFunc(site.Outcomes, func(o effect.Write) bool { return o.Kind == "" || o.Kind == object.KindName(w.kind) }) {
			return w
		}
	}
	return nil
}
