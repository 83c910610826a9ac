package gen

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	shapesv1 "github.com/statuskit/statuskit/test/gen/api/shapes/v1"
	"github.com/statuskit/statuskit/test/gen/status/everythingstatus"
	"github.com/statuskit/statuskit/test/gen/status/fleetstatus"
	"github.com/statuskit/statuskit/test/gen/status/optionalstatus"
	"github.com/statuskit/statuskit/test/gen/status/strictstatus"
)

func TestWritersShareAnAtomicList(t *testing.T) {
	s := create[shapesv1.Everything](t)
	a := everythingstatus.NewWriter("a", everythingstatus.Owns(everythingstatus.Condition("A"), everythingstatus.FieldText))
	b := everythingstatus.NewWriter("b", everythingstatus.Owns(everythingstatus.Condition("B")))
	wantTypes := func(want string) {
		t.Helper()
		got := ""
		for _, c := range s.get().Status.Conditions {
			got += c.Type
		}
		wantEqual(t, "the list", got, want)
	}

	stale := s.get()
	s.write(a, func(obj *shapesv1.Everything) { everythingstatus.SetCondition(obj, "A", "True", "Fine", "") })
	b.Begin(stale)
	everythingstatus.SetCondition(stale, "B", "True", "Fine", "")
	must(t, b.Apply(t.Context(), s.client, stale))
	wantTypes("AB")

	s.write(a, func(obj *shapesv1.Everything) { everythingstatus.SetCondition(obj, "A", "False", "Broken", "") })
	wantTypes("AB")
	s.write(a, func(obj *shapesv1.Everything) { everythingstatus.RemoveCondition(obj, "A") })
	s.write(a, func(obj *shapesv1.Everything) { obj.Status.Text = "with no entry of its own" })
	wantTypes("B")
}

func TestWritersShareAListWithSeveralKeys(t *testing.T) {
	s := create[shapesv1.Fleet](t)
	writers := map[corev1.Protocol]*fleetstatus.Writer{}
	for _, protocol := range []corev1.Protocol{"TCP", "UDP"} {
		writers[protocol] = fleetstatus.NewWriter(string(protocol), fleetstatus.Owns(fleetstatus.EntryListeners("dns", protocol)))
		s.write(writers[protocol], func(obj *shapesv1.Fleet) {
			obj.Status.Listeners = append(obj.Status.Listeners, shapesv1.Listener{Name: "dns", Protocol: protocol})
		})
	}
	dropFirst := func(obj *shapesv1.Fleet) { obj.Status.Listeners = obj.Status.Listeners[1:] }
	if requests, err := s.try(writers["UDP"], dropFirst); requests > 0 || err == nil || !strings.Contains(err.Error(), "status.listeners") {
		t.Errorf("removing another writer's entry: %d requests, error %v", requests, err)
	}
	s.write(writers["TCP"], dropFirst)
	s.wantJSON(`{"listeners":[{"name":"dns","protocol":"UDP"}]}`)
}

func TestThePartialFirstWriteBringsRequiredFields(t *testing.T) {
	s := create[shapesv1.Strict](t)
	notes := strictstatus.NewWriter("notes", strictstatus.Owns(strictstatus.FieldNote))
	counts := strictstatus.NewWriter("counts", strictstatus.Owns(strictstatus.FieldReplicas))
	s.write(notes, func(obj *shapesv1.Strict) { obj.Status.Note = "first" })
	s.write(notes, func(obj *shapesv1.Strict) { obj.Status.Note = "second" })
	s.write(counts, func(obj *shapesv1.Strict) { obj.Status.Replicas = 3 })
	s.write(notes, func(obj *shapesv1.Strict) { obj.Status.Note = "" })
	s.wantJSON(`{"interval":"1h","nodes":[],"phase":"Pending","replicas":3,"tags":{}}`)
}

func TestAPartialWriterAllocatesAPointerStatus(t *testing.T) {
	s := create[shapesv1.Optional](t)
	w := optionalstatus.NewWriter("test", optionalstatus.Owns(optionalstatus.Condition("A")))
	s.quiet(w, func(obj *shapesv1.Optional) { optionalstatus.RemoveCondition(obj, "A") })
	s.write(w, func(obj *shapesv1.Optional) { optionalstatus.SetCondition(obj, "A", "True", "Fine", "") })
	s.write(w, func(obj *shapesv1.Optional) { optionalstatus.RemoveCondition(obj, "A") })
	s.wantJSON(`{"count":0}`)
}

// An apply removes whatever its manager applied before and now leaves out.
func TestNarrowingAWriterKeepsWhatItGaveUp(t *testing.T) {
	s := create[shapesv1.Everything](t)
	s.write(everythingstatus.NewWriter("test"), func(obj *shapesv1.Everything) { obj.Status.Text, obj.Status.Big = "kept", 1 })
	narrow := everythingstatus.NewWriter("test", everythingstatus.Owns(everythingstatus.FieldBig))
	_, err := s.try(narrow, func(obj *shapesv1.Everything) { obj.Status.Big = 2 })
	must(t, err)
	s.write(narrow, func(obj *shapesv1.Everything) { obj.Status.Big = 3 })
	s.wantJSON(`{"big":3,"observedGeneration":1,"text":"kept"}`)
}
