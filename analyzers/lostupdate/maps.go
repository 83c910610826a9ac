package lostupdate

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/guard"
	"github.com/statuskit/statuskit/analyzers/internal/object"
)

// sharedMaps names the maps that others add their keys to.
var sharedMaps = map[flow.Path]string{
	flow.Labels:      "labels",
	flow.Annotations: "annotations",
	flow.Spec + ".Template.ObjectMeta.Annotations": "pod template's annotations",
}

// checkMapsSent checks the assignments to a live object on its way to an Update.
func (c *checker) checkMapsSent(request flow.Request) {
	ref := request.Object
	var live []flow.Origin
	for _, edit := range object.Edits(c.Flow, request.At.Parent(), c.Flow.PlaceAt(ref.Value, ref.Path), request.At) {
		if sharedMaps[edit.Path] == "" {
			continue
		}
		if live == nil {
			live = c.Flow.Continue(c.ask(c.Flow.Origins, ref, object.Identity, request.At))
		}
		if slices.ContainsFunc(live, fromServer) {
			c.checkMap(edit, live)
		}
	}
}

// checkMap reports an edit that replaces a shared map. The live object has the
// given origins, or is that of a mutate function.
func (c *checker) checkMap(edit object.Edit, live []flow.Origin) {
	noun := sharedMaps[edit.Path]
	if noun == "" || !edit.Store.Direct() && !edit.Store.Certain || c.knownEmpty(edit) || c.keepsOld(edit, live) {
		return
	}
	name := c.StoreName(edit.Store)
	if i := slices.IndexFunc(live, fromServer); i >= 0 {
		name += ", read at " + live[i].Where + ","
	}
	var where string
	if !edit.Store.Direct() {
		where = " at " + c.Flow.WhereStored(edit.Store)
	}
	c.Reportf(flow.Pos(edit.Store.At), "the %s of %s are replaced%s by a map that is not derived from them, so the update erases the keys that others added; set your own keys in the existing map", noun, name, where)
}

// knownEmpty reports whether the edit is made only if the map is empty or the object is new.
func (c *checker) knownEmpty(edit object.Edit) bool {
	for _, at := range append(edit.Via, edit.Store.At) {
		for _, test := range c.Flow.Holds(at) {
			tested := guard.Emptied(test)
			if tested == nil {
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
	ingredients := c.Flow.AssignedIngredients(edit.Store, "")
	for _, later := range edit.Later {
		ingredients = slices.Concat(ingredients, c.Flow.AssignedIngredients(later.Store, ""))
	}
	isOld := func(o flow.Origin) bool {
		isLive := slices.Contains(edit.Roots, o.Value) || slices.ContainsFunc(live, func(l flow.Origin) bool { return l.Value == o.Value })
		if o.Kind.FromServer() && !isLive {
			kind := object.KindRead(c.Flow, o)
			isLive = kind == edit.Kind || kind == nil
		}
		return isLive && o.Kind != flow.Built && holds(o, edit.Path)
	}
	if slices.ContainsFunc(ingredients, isOld) {
		return true
	}
	return slices.ContainsFunc(c.Flow.ContinueIngredients(ingredients), func(o flow.Origin) bool {
		return isOld(o) || !o.Derived && outOfView(o) && live != nil
	})
}

// outOfView reports whether a map comes from code that may have merged it.
func outOfView(o flow.Origin) bool {
	_, given := o.Value.(*ssa.Parameter)
	return o.Kind == flow.Unknown && o.Path == "" || given && !strings.Contains(string(o.Path), ".")
}
