package children

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	historySteps = flag.Int("history.steps", 1000, "steps of TestRandomHistories, over all modes")
	historySeed  = flag.Uint64("history.seed", 1, "its seed")
)

// A slot is a string that the operator or someone else may set. It is a key of
// the map at path, or the value of the entry of that name in the list there.
type slot struct {
	path, name string
	entry      bool
}

const envPath = "spec.template.spec.containers.env"

func slots(lists map[string]bool) (all []slot) {
	for _, path := range slices.Sorted(maps.Keys(lists)) {
		all = append(all, slot{path, "a", lists[path]}, slot{path, "b", lists[path]}, slot{path, "c", lists[path]})
	}
	return all
}

// holder returns the object that has the slot's map or list, and its name there.
func (s slot) holder(obj *unstructured.Unstructured) (map[string]any, string) {
	names, at := strings.Split(s.path, "."), obj.Object
	for _, name := range names[:len(names)-1] {
		if list, ok := at[name].([]any); ok {
			at = list[0].(map[string]any)
		} else {
			at = at[name].(map[string]any)
		}
	}
	return at, names[len(names)-1]
}

// set stores value in the slot. An empty one removes it.
func (s slot) set(obj *unstructured.Unstructured, value string) {
	holder, field := s.holder(obj)
	if !s.entry {
		values, _ := holder[field].(map[string]any)
		if values == nil {
			values = map[string]any{}
		}
		if values[s.name], holder[field] = value, values; value == "" {
			delete(values, s.name)
		}
		if len(values) == 0 {
			delete(holder, field)
		}
		return
	}
	list, _ := holder[field].([]any)
	switch i := slices.IndexFunc(list, func(entry any) bool { return entry.(map[string]any)["name"] == s.name }); {
	case i >= 0 && value == "":
		list = slices.Delete(list, i, i+1)
	case i >= 0:
		list[i].(map[string]any)["value"] = value
	case value != "":
		list = append(list, map[string]any{"name": s.name, "value": value})
	}
	if holder[field] = list; len(list) == 0 {
		delete(holder, field)
	}
}

// at is the path of the slot's value for show.
func (s slot) at() string {
	if !s.entry {
		return s.path + "." + s.name
	}
	return strings.Replace(s.path, envPath, "app.env", 1) + `[?(@.name=="` + s.name + `")].value`
}

// reverted is how Reverted tells of someone's value in the slot.
func (s slot) reverted(value string) string {
	path := s.path + "." + s.name
	if s.entry {
		path = strings.Replace(s.path, envPath, appPath+".env", 1) + `[name="` + s.name + `"]`
	}
	switch {
	case value == "":
		return path
	case s.entry:
		return path + ".value by someone"
	}
	return path + " by someone"
}

// A model is what the promises say of a child.
type model struct {
	values  map[slot]string // nil if the child is absent
	applied map[slot]string // by the last Apply
}

// apply returns the result, as describe prints it.
func (m *model) apply(wanted map[slot]string) string {
	defer func() { m.applied = maps.Clone(wanted) }()
	if m.values == nil {
		m.values = maps.Clone(wanted)
		return "Created"
	}
	before, reverted := maps.Clone(m.values), []string{}
	for s, value := range m.applied {
		if wanted[s] == "" && m.values[s] == value {
			delete(m.values, s)
		}
	}
	for s, value := range wanted {
		if before[s] != m.applied[s] {
			reverted = append(reverted, s.reverted(before[s]))
		}
		m.values[s] = value
	}
	if maps.Equal(before, m.values) && maps.Equal(m.applied, wanted) {
		return "Unchanged"
	}
	slices.Sort(reverted)
	return strings.Join(slices.Insert(reverted, 0, "Updated"), "; ")
}

// A history is a run of random steps, on the server and on a model.
type history struct {
	*rig
	random *rand.Rand
	base   client.Object
	slots  []slot
	wanted map[slot]string
	model  model
	unseen bool // the cache hides something that someone did
	step   int
}

func (h *history) child() client.Object {
	u := &unstructured.Unstructured{Object: get(runtime.DefaultUnstructuredConverter.ToUnstructured(h.base))}
	for _, s := range h.slots {
		s.set(u, h.wanted[s])
	}
	return with(emptyLike(h.base), string(get(u.MarshalJSON())))
}

// reconcile changes some slots and applies the child.
func (h *history) reconcile(changes int) {
	for range changes {
		if s := h.slots[h.random.IntN(len(h.slots))]; h.random.IntN(5) < 2 {
			delete(h.wanted, s)
		} else {
			h.wanted[s] = fmt.Sprint("ours", h.random.IntN(2))
		}
	}
	if h.unseen && maps.Equal(h.wanted, h.model.applied) {
		h.cache.catchUp() // until then the Writer has no reason to act
	}
	h.unseen = false

	want := h.model.apply(h.wanted)
	h.t.Logf("%d: apply %v", h.step, h.wanted)
	if requests := h.apply(h.child(), want); want == "Unchanged" && requests != "" && !h.mayAsk(requests) {
		h.t.Errorf("an idle pass made the requests %s", requests)
	}
	live := h.live(h.base)
	for _, s := range h.slots {
		wantEqual(h.t, s.at(), show(live, s.at()), h.model.values[s])
	}
}

// mayAsk reports whether the promises allow an idle pass these requests.
func (h *history) mayAsk(requests string) bool {
	custom := !builtInScheme.Recognizes(reference(h.base).GroupVersionKind())
	return h.cache.lagging && strings.Trim(requests, "get ") == "" || custom && h.stripped && requests == "apply"
}

// interfere has someone set or remove one slot.
func (h *history) interfere() {
	live, s, value := h.live(h.base), h.slots[h.random.IntN(len(h.slots))], ""
	if h.random.IntN(3) > 0 {
		value = fmt.Sprint("theirs", h.step)
	}
	h.t.Logf("%d: someone sets %v to %q", h.step, s, value)
	s.set(live, value)
	must(h.t, admin().Update(ctx, live, someone))
	if h.model.values[s] = value; value == "" {
		delete(h.model.values, s)
	}
	h.unseen = h.cache.lagging
}

// startAsOldCode creates the child without the Writer, and moves it over.
func (h *history) startAsOldCode() {
	h.t.Logf("%d: the old code creates %v", h.step, h.wanted)
	h.restart()
	h.createAs([]client.FieldOwner{"old", manager}[h.random.IntN(2)], h.child())
	h.apply(h.child(), "Updated")
	h.model.apply(h.wanted)
	h.unseen = false
}

func (h *history) next() {
	switch n, absent := h.random.IntN(100), h.model.values == nil; {
	case absent && n < 50:
		h.startAsOldCode()
	case absent, n < 35:
		h.reconcile(1 + h.random.IntN(3))
	case n < 52:
		h.reconcile(0)
	case n < 77:
		h.interfere()
	case n < 84 && !h.cache.lagging:
		h.t.Logf("%d: the cache stops", h.step)
		h.freeze(h.base)
	case n < 91:
		h.t.Logf("%d: the cache catches up", h.step)
		h.cache.catchUp()
		h.unseen = false
	case n < 96:
		h.t.Logf("%d: restart", h.step)
		h.restart()
		h.unseen = false
	default:
		h.t.Logf("%d: someone deletes it", h.step)
		h.remove(h.base)
		h.model.values, h.unseen = nil, h.cache.lagging
	}
}

func TestRandomHistories(t *testing.T) {
	bases := []struct {
		child client.Object
		slots []slot
	}{
		{deployment, slots(map[string]bool{"metadata.labels": false, "spec.template.metadata.annotations": false, envPath: true})},
		{gizmo, slots(map[string]bool{"metadata.annotations": false, "spec.settings": false, "spec.members": true})},
	}
	eachMode(t, func(t *testing.T, r *rig) {
		for i, base := range bases {
			random := rand.New(rand.NewPCG(*historySeed, uint64(slices.Index(modes, r.mode)*len(bases)+i)))
			h := &history{rig: r, random: random, base: base.child, slots: base.slots, wanted: map[slot]string{}}
			for r.restart(); h.step < *historySteps/len(modes)/len(bases) && !t.Failed(); h.step++ {
				h.next()
			}
		}
	})
}
