package quiet

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A verb sets spec.size, or status.phase, of a Widget that was read as obj. It
// leaves the answer in the object that it returns.
type verb struct {
	name    string
	request string // as the wire records it
	locked  bool
	set     func(c client.Client, obj client.Object, value string) (client.Object, error)
}

const owner = client.FieldOwner("controller")

func sized(value string) string   { return `{"spec":{"size":` + value + `}}` }
func inPhase(value string) string { return `{"status":{"phase":` + strconv.Quote(value) + `}}` }

func lockedPatch(obj client.Object) client.Patch {
	return client.MergeFromWithOptions(clone(obj), client.MergeFromWithOptimisticLock{})
}

var specVerbs = []verb{
	{"update", "PUT", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Update(ctx, with(obj, sized(value)))
	}},
	{"merge patch", "PATCH", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Patch(ctx, obj, merge(sized(value)))
	}},
	{"merge patch of the whole object", "PATCH", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Patch(ctx, with(obj, sized(value)), client.Merge)
	}},
	{"locked difference", "PATCH", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		patch := lockedPatch(obj)
		return obj, c.Patch(ctx, with(obj, sized(value)), patch)
	}},
	{"JSON patch", "PATCH", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Patch(ctx, obj, jsonPatch(`[{"op":"add","path":"/spec/size","value":`+value+`}]`))
	}},
	{"locked JSON patch", "PATCH", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Patch(ctx, obj, jsonPatch(fmt.Sprintf(
			`[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/spec/size","value":%s}]`, obj.GetResourceVersion(), value)))
	}},
	{"apply patch in YAML", "PATCH", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		body := fmt.Appendf(nil, "apiVersion: quiet.example.com/v1\nkind: Widget\nmetadata: {name: %s}\nspec: {size: %s}\n", obj.GetName(), value)
		return obj, c.Patch(ctx, obj, client.RawPatch(types.ApplyPatchType, body), owner, client.ForceOwnership)
	}},
	{"apply", "PATCH", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		u := with(named(obj), sized(value))
		return u, c.Apply(ctx, client.ApplyConfigurationFromUnstructured(u), owner, client.ForceOwnership)
	}},
}

var statusVerbs = []verb{
	{"status update", "PUT status", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.Status().Update(ctx, with(obj, inPhase(value)))
	}},
	{"status patch", "PATCH status", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		return obj, c.SubResource("status").Patch(ctx, obj, merge(inPhase(value)))
	}},
	{"locked status difference", "PATCH status", true, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		patch := lockedPatch(obj)
		return obj, c.Status().Patch(ctx, with(obj, inPhase(value)), patch)
	}},
	{"status apply", "PATCH status", false, func(c client.Client, obj client.Object, value string) (client.Object, error) {
		u := with(named(obj), inPhase(value))
		return u, c.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(u), owner, client.ForceOwnership)
	}},
}

var (
	update, mergePatch, apply = specVerbs[0], specVerbs[1], specVerbs[len(specVerbs)-1]
	statusUpdate, statusPatch = statusVerbs[0], statusVerbs[1]
)

// try is one pass: it reads the object that like names, and sets a value.
func (r *rig) try(v verb, like client.Object, value string) (client.Object, error) {
	r.t.Helper()
	return v.set(r, r.read(like), value)
}

func (r *rig) pass(v verb, like client.Object, value string) client.Object {
	r.t.Helper()
	answer, err := r.try(v, like, value)
	must(r.t, err)
	return answer
}

// settle repeats a pass, with the cache catching up, until nothing is left to learn.
func (r *rig) settle(v verb, like client.Object, value string) {
	r.t.Helper()
	for range 2 {
		r.pass(v, like, value)
		r.sync(like)
	}
	r.take()
}
