package writer

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// fillAsStored fills a status in the form that the server keeps.
func fillAsStored(w *v1.Widget) {
	fill(w)
	w.Status.ObservedGeneration = w.Generation
	w.Status.Endpoint.Port = 8080
	w.Status.Extra.Raw = []byte(`{"a":{"big":9007199254740993,"none":{}},"z":[1,2.5]}`)
	for _, conditions := range [][]metav1.Condition{w.Status.Conditions, w.Status.Members[0].Conditions} {
		for i := range conditions {
			conditions[i].LastTransitionTime, conditions[i].ObservedGeneration = longAgo, w.Generation
		}
	}
}

// histories are the ways in which a filled status may have got onto the server.
var histories = map[string]func(*rig, *v1.Widget){
	"Apply":        func(r *rig, w *v1.Widget) { r.reconcile(widgetstatus.NewWriter(manager), w, fillAsStored) },
	"old name":     func(r *rig, w *v1.Widget) { r.reconcile(widgetstatus.NewWriter("earlier"), w, fillAsStored) },
	"UpdateStatus": func(r *rig, w *v1.Widget) { r.updateStatus(w, fillAsStored) },
	"UpdateStatus then Apply": func(r *rig, w *v1.Widget) {
		earlier := r.updateStatus(w, fillAsStored, phase("Old"), func(w *v1.Widget) { w.Status.Conditions[0].Message = "old" })
		r.reconcile(widgetstatus.NewWriter(manager), earlier, fillAsStored)
	},
}

func TestStoredIsWhatWasSet(t *testing.T) {
	type status = v1.WidgetStatus
	edits := map[string]func(*status){
		"zero string":         func(s *status) { s.Phase = "" },
		"zero number":         func(s *status) { s.Count = 0 },
		"next large number":   func(s *status) { s.Count++ },
		"nil pointers":        func(s *status) { s.Paused, s.Endpoint, s.Synced, s.Capacity, s.Surge = nil, nil, nil, nil, nil },
		"zero time":           func(s *status) { s.Started = metav1.Time{} },
		"nil list":            func(s *status) { s.Names, s.Peers = nil, nil },
		"emptied list":        func(s *status) { s.Names = s.Names[:0] },
		"shorter list":        func(s *status) { s.Names = s.Names[1:] },
		"reordered list":      func(s *status) { slices.Reverse(s.Names) },
		"shorter set":         func(s *status) { s.Tags = s.Tags[1:] },
		"replaced set":        func(s *status) { s.Tags = []string{"v", "w"} },
		"emptied map":         func(s *status) { clear(s.Notes) },
		"deleted keys":        func(s *status) { delete(s.Notes, "example.com/a~b"); delete(s.Notes, "") },
		"nested field":        func(s *status) { s.Detail.Left = "" },
		"nested struct":       func(s *status) { s.Detail = v1.Detail{} },
		"pointer to empty":    func(s *status) { s.Marker = &v1.Detail{} },
		"first condition":     func(s *status) { s.Conditions = s.Conditions[1:] },
		"all conditions":      func(s *status) { s.Conditions = nil },
		"condition replaced":  func(s *status) { s.Conditions[0].Type = "Other" },
		"keyed entry":         func(s *status) { s.Members = s.Members[1:] },
		"field of an entry":   func(s *status) { s.Members[0].Version = "" },
		"nested condition":    func(s *status) { s.Members[0].Conditions = nil },
		"raw replaced":        func(s *status) { s.Extra = &runtime.RawExtension{Raw: []byte(`{"a":{"other":true}}`)} },
		"raw emptied inside":  func(s *status) { s.Extra = &runtime.RawExtension{Raw: []byte(`{"a":{},"z":[]}`)} },
		"raw changes type":    func(s *status) { s.Extra = &runtime.RawExtension{Raw: []byte(`{"a":[1],"z":{"k":1}}`)} },
		"removal and a write": func(s *status) { s.Phase, s.Count, s.Conditions = "", 7, s.Conditions[:1] },
		"everything":          func(s *status) { *s = status{ObservedGeneration: s.ObservedGeneration} },
	}
	throughBothClients(t, func(t *testing.T, r *rig) {
		for history, prepare := range histories {
			for name, edit := range edits {
				t.Run(history+"/"+name, func(t *testing.T) {
					r := r.in(t)
					created := r.widget()
					prepare(r, created)
					cached := r.live(created)
					cached.ManagedFields = nil // as many caches have it
					want := changed(created.DeepCopy(), fillAsStored).Status
					edit(&want)

					r.requests()
					r.reconcile(widgetstatus.NewWriter(manager), cached, func(w *v1.Widget) { edit(&w.Status) })
					r.wantRequests(2)
					wantStatus(t, r.live(created).Status, want)
				})
			}
		}
	})
}

func TestStoredStatusKeepsNoTraceOfWhatWasCleared(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for history, prepare := range histories {
			created := r.widget()
			prepare(r, created)
			r.reconcile(widgetstatus.NewWriter(manager), r.live(created), func(w *v1.Widget) { w.Status = v1.WidgetStatus{} })
			wantEqual(t, "the status after "+history, toJSON(t, r.storedStatus(created)), `{"observedGeneration":1}`)
		}
	})
}

// A removal goes by another kind of patch, which must not trouble the applies that follow it.
func TestStoredAfterEachOfManyWrites(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		for _, change := range []change{
			fillAsStored,
			unmark("Busy"),
			mark("Ready", "False"),
			func(w *v1.Widget) { w.Status.Detail, w.Status.Marker = v1.Detail{}, &v1.Detail{Left: "l"} },
			func(w *v1.Widget) { w.Status.Marker = &v1.Detail{} },
			phase("Next"),
			func(w *v1.Widget) { w.Status.Extra.Raw = []byte(`{"a":{}}`) },
			phase("Last"),
			unmark("Ready"),
			fillAsStored,
		} {
			w := begin(writer, created, change)
			want := w.DeepCopy().Status
			want.ObservedGeneration = 1
			must(t, r.apply(writer, w))
			got := r.live(created).Status
			for i := range min(len(got.Conditions), len(want.Conditions)) {
				want.Conditions[i].LastTransitionTime = got.Conditions[i].LastTransitionTime
			}
			wantStatus(t, got, want)
		}
	})
}

func TestStoredDefaultReturnsWhenAFieldIsCleared(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := r.reconcile(writer, r.updateStatus(r.widget(), fillAsStored), func(w *v1.Widget) { w.Status.Endpoint.Port = 0 })
		wantEqual(t, "the endpoint", *r.live(w).Status.Endpoint, v1.Endpoint{Host: "h", Port: 80})
	})
}

func TestStoredStatusCanBeEmptiedByAPartialOwner(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase)), r.widget()
		r.reconcile(writer, created, nothing)
		r.wantRequests(0)
		r.reconcile(writer, created, phase("A"))
		r.reconcile(writer, created, phase(""))
		wantEqual(t, "the number of stored fields", len(r.storedStatus(created)), 0)
	})
}

func TestStoredNothingWhenTheServerRefusesTheWrite(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, before := widgetstatus.NewWriter(manager), r.updateStatus(r.widget(), fillAsStored)
		w := begin(writer, before, phase(""), func(w *v1.Widget) { w.Status.Members = append(w.Status.Members, w.Status.Members[0]) })
		wantError(t, r.apply(writer, w), func(err error) bool { return strings.Contains(strings.ToLower(err.Error()), "duplicate") }, "one about a duplicate")
		wantStatus(t, r.live(before).Status, before.Status)
	})
}

func TestAnyTextIsStored(t *testing.T) {
	var controls strings.Builder
	for r := range rune(0x100) {
		controls.WriteRune(r)
	}
	same := func(text string) [2]string { return [2]string{text, text} }
	texts := map[string][2]string{ // given, stored
		"Latin-1":        same(controls.String()),
		"non-characters": same("\u2028\u2029\ufeff\ufffe\uffff\U0001f600\U0010ffff"),
		"YAML":           same("--- \n- a: &b *b # c\n\t'\"\\u0041 \\/ <&>%s "),
		"a number":       same("0x10"),
		"invalid UTF-8":  {"a\xffb", "a\ufffdb"},
		"longest":        same(strings.Repeat("😀", 32768)),
		"too long":       {strings.Repeat("é", 40000), strings.Repeat("é", 32768)},
	}
	throughBothClients(t, func(t *testing.T, r *rig) {
		for name, text := range texts {
			for way, set := range map[string]change{
				"SetCondition": func(w *v1.Widget) { widgetstatus.SetCondition(w, "Ready", "True", "Tested", text[0]) },
				"by hand": func(w *v1.Widget) {
					w.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Tested", Message: text[0]}}
				},
			} {
				t.Run(name+"/"+way, func(t *testing.T) {
					r := r.in(t)
					note := func(w *v1.Widget) { w.Status.Notes = map[string]string{"note": text[0]} }
					created := r.widget()
					r.reconcile(widgetstatus.NewWriter(manager), created, set, note)
					stored := r.live(created)
					if got := find(t, stored.Status.Conditions, "Ready").Message; got != text[1] {
						t.Errorf("stored %d bytes %.80q, want %d bytes %.80q", len(got), got, len(text[1]), text[1])
					}
					r.requests()
					r.reconcile(widgetstatus.NewWriter(manager), stored, set, note)
					r.wantRequests(0)
				})
			}
		}
	})
}

func TestAnyTextIsAMapKey(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, key := range []string{"<<", "null", "1", "a\u0085b", "~1/", strings.Repeat("k", 2000)} {
			writer, created := widgetstatus.NewWriter(manager), r.widget()
			r.reconcile(writer, created, func(w *v1.Widget) { w.Status.Notes = map[string]string{key: "v", "kept": "v"} })
			wantEqual(t, "the note", r.live(created).Status.Notes[key], "v")
			r.reconcile(writer, created, func(w *v1.Widget) { delete(w.Status.Notes, key) })
			wantEqual(t, "the notes", toJSON(t, r.live(created).Status.Notes), `{"kept":"v"}`)
		}
	})
}

func TestAnyTextButABadReasonOrType(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		created := r.widget()
		for _, bad := range []struct{ conditionType, reason, says string }{
			{"Ready", "", "reason"},
			{"Ready", "dial tcp: refused", "reason"},
			{"Ready", "Fine\n", "reason"},
			{"Ready", strings.Repeat("a", 1025), "reason"},
			{"", "Fine", "type"},
			{"Not Ready", "Fine", "type"},
			{strings.Repeat("a", 317), "Fine", "type"},
		} {
			writer := widgetstatus.NewWriter(manager)
			set := func(w *v1.Widget) { widgetstatus.SetCondition(w, bad.conditionType, "True", bad.reason, "") }
			wantErrorSaying(t, r.apply(writer, begin(writer, created, set)), bad.says)
			wantErrorSaying(t, r.apply(writer, changed(created.DeepCopy(), set)), bad.says) // no Begin
			r.wantRequests(0)
		}
	})
}
