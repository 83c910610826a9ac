package lostupdate

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// sharedMaps names the maps that others add their keys to.
var sharedMaps = map[flow.Path]string{
	flow.Labels:      "labels",
	flow.Annotations: "annotations",
	flow.Spec + ".Template.ObjectMeta.Annotations": "pod template's annotations",
}

// replacesMaps is a fact: a function replaces shared maps of the object that it
// is given, which is a fault if that is the live one.
type replacesMaps struct{ Replacements []replacement }

func (*replacesMaps) AFact()         {}
func (*replacesMaps) String() string { return "replacesMaps" }

// A replacement is a line that drops a part of the live object, or all of it.
type replacement struct {
	Where ir.Line
	Path  flow.Path
}

// checkMapsSent checks the assignments to a live object on its way to an Update.
func (c *checker) checkMapsSent(request flow.Request) {
	ref := request.Object
	var live []flow.Origin
	for _, edit := range object.Edits(c.Flow, request.At.Parent(), c.Flow.PlaceAt(ref.Value, ref.Path), request.At) {
		if sharedMaps[edit.Path] == "" || c.stillBuilt(edit) {
			continue
		}
		if live == nil {
			live = c.Flow.Continue(c.guards.Ask(c.Flow.Origins, ref.Value, ref.Path.Append(object.Identity), request.At))
		}
		if slices.ContainsFunc(live, flow.Origin.FromServer) {
			c.checkMap(edit, live)
		}
	}
}

// stillBuilt reports whether an edit is made to a new object, which only later
// takes on the live one's metadata.
func (c *checker) stillBuilt(edit object.Edit) bool {
	path, whole := edit.Store.Place.Path.CutSuffix(edit.Path)
	if !whole || edit.Store.Place.Root.Parent() != edit.Store.Inner.Parent() {
		return false
	}
	identity := c.Flow.Origins(edit.Store.Place.Root, path.Append(object.Identity), edit.Store.Inner)
	return len(identity) > 0 && !slices.ContainsFunc(identity, func(o flow.Origin) bool { return o.Kind != flow.Built })
}

// checkMap reports an edit that replaces a shared map. The live object has the
// given origins, or is that of a mutate function.
func (c *checker) checkMap(edit object.Edit, live []flow.Origin) {
	isRead := func(o flow.Origin) bool {
		return o.FromServer() && (edit.Kind == nil || cmp.Or(object.KindRead(c.Flow, o), edit.Kind) == edit.Kind)
	}
	for _, where := range c.replacements(edit, live) {
		if c.reported[replacement{where, edit.Path}] || !edit.Store.Direct() && c.SuppressedInHelper(where) || c.Suppressed(ir.Pos(edit.Store.At)) {
			continue
		}
		speculative := edit.Speculative(c.Flow)
		c.reported[replacement{where, edit.Path}] = !speculative
		name, place := c.StoreName(edit.Store), ""
		if i := slices.IndexFunc(live, isRead); i >= 0 {
			name += ", read at " + live[i].Where.String() + ","
		}
		if !edit.Store.Direct() {
			place = " at " + where.String()
		}
		if edit.Dispatched() {
			place += ", in one implementation,"
		}
		c.Report(rule.Finding{
			Pos: ir.Pos(edit.Store.At), Strict: speculative,
			Message: fmt.Sprintf("the %s of %s are replaced%s by a map that is not derived from them, so the update erases the keys that others added; set your own keys in the existing map",
				sharedMaps[edit.Path], name, place),
		})
	}
}

// replacements returns the lines at which an edit drops a shared map. Where
// another package makes it, only that package can tell under which conditions.
func (c *checker) replacements(edit object.Edit, live []flow.Origin) []ir.Line {
	if sharedMaps[edit.Path] == "" || c.knownEmpty(edit) {
		return nil
	}
	if edit.Store.Direct() || edit.Store.Certain {
		if c.keepsOld(edit, live) {
			return nil
		}
		return []ir.Line{c.Flow.WhereStored(edit.Store)}
	}
	var lines []ir.Line
	for _, callee := range edit.Callees(c.Flow) {
		var helper replacesMaps
		c.ImportObjectFact(callee, &helper)
		for _, r := range helper.Replacements {
			if r.Path == edit.Path && len(edit.Later(c.Flow)) == 0 {
				lines = append(lines, r.Where)
			}
		}
	}
	return lines
}

// exportReplacements tells other packages which functions replace a shared map.
func (c *checker) exportReplacements() {
	facts := map[*types.Func][]replacement{}
	for name, edit := range object.Offered(c.Flow) {
		if sharedMaps[edit.Path] != "" && edit.Store.Certain {
			c.OfferToCallers(edit.Store.At, c.Flow.Assigned(edit.Store, ""))
		}
		for _, where := range c.replacements(edit, nil) {
			if !c.reported[replacement{where, edit.Path}] && !c.Suppressed(ir.Pos(edit.Store.At)) {
				facts[name] = append(facts[name], replacement{where, edit.Path})
			}
		}
	}
	for name, replacements := range facts {
		c.ExportObjectFact(name, &replacesMaps{replacements})
	}
}

// knownEmpty reports whether the edit is made only if the map is empty or the object is new.
func (c *checker) knownEmpty(edit object.Edit) bool {
	for _, at := range edit.Sites() {
		for _, test := range c.guards.At(at) {
			tested := test.X
			if test.Pred != pathcond.Empty {
				continue
			}
			if part, ok := object.PartOf(c.Flow, tested, ""); ok && part.Path == edit.Path || c.Flow.PlaceOf(tested) == edit.Store.Place {
				return true
			}
		}
	}
	return c.guards.OnCreation(edit)
}

// keepsOld reports whether the old map goes into the new one, or may.
func (c *checker) keepsOld(edit object.Edit, live []flow.Origin) bool {
	deps := c.Flow.AssignedDataDeps(edit.Store, "")
	for _, later := range edit.Later(c.Flow) {
		deps = slices.Concat(deps, c.Flow.AssignedDataDeps(later.Store, ""))
	}
	isOld := func(o flow.Origin) bool {
		isLive := edit.Contains(o) || slices.ContainsFunc(live, func(l flow.Origin) bool { return l.Value == o.Value })
		if o.Kind.FromServer() && !isLive {
			kind := object.KindRead(c.Flow, o)
			isLive = kind == edit.Kind || kind == nil
		}
		return isLive && o.Kind != flow.Built && object.Includes(o, edit.Path)
	}
	if slices.ContainsFunc(deps, isOld) {
		return true
	}
	return slices.ContainsFunc(c.Flow.ContinueDataDeps(deps), func(o flow.Origin) bool {
		return isOld(o) || !o.Derived && outOfView(o, edit)
	})
}

// outOfView reports whether a map comes from code that may have merged it.
// A caller has had no chance to, unless it also supplies the object.
func outOfView(o flow.Origin, edit object.Edit) bool {
	return o.Kind == flow.Unknown && o.Path == "" || edit.Supplied() && o.Param() != nil && !strings.Contains(string(o.Path), ".")
}
