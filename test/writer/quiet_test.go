package writer

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// fill builds every field afresh, in forms that the server does not store as they are.
func fill(w *v1.Widget) {
	nanoseconds := metav1.NewTime(longAgo.Add(time.Duration(serial.Add(1))).In(time.FixedZone("east", 3600)))
	w.Status = v1.WidgetStatus{
		Phase:      "Running",
		Count:      1<<62 + 1,
		Conditions: []metav1.Condition{condition("Ready", metav1.ConditionTrue, metav1.Now()), condition("Busy", metav1.ConditionFalse, metav1.Now())},
		Paused:     new(false),
		Names:      []string{"b", "a", "a"},
		Notes:      map[string]string{"example.com/a~b": "1", "": "empty key", "empty value": ""},
		Tags:       []string{"y", "x"},
		Peers:      []string{"p"},
		Endpoint:   &v1.Endpoint{Host: "h"}, // the server adds a port
		Detail:     v1.Detail{Left: "l", Right: "r"},
		Started:    nanoseconds,
		Synced:     &nanoseconds,
		Capacity:   new(resource.MustParse("1024Mi")),
		Surge:      new(intstr.FromString("25%")),
		Timeout:    &metav1.Duration{Duration: 90 * time.Second},
		Extra:      &runtime.RawExtension{Raw: []byte(`{ "z": [1, 2.5, 1.0, 1e3], "a": {"big": 9007199254740993, "none": {}} }`)},
		Members: []v1.Member{
			{Name: "m", Zone: "west", Version: "1", Conditions: []metav1.Condition{condition("Ready", metav1.ConditionTrue, metav1.Now())}},
			{Name: "m", Zone: "east"},
		},
	}
}

func TestQuietWhenNothingChanged(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.reconcile(writer, created, fill)
		r.wantRequests(1)

		r.reconcile(writer, created, fill) // the cache has not seen the write
		r.wantRequests(0)
		r.reconcile(writer, r.live(created), fill)
		r.wantRequests(0)
		r.editMetadata(created)
		r.reconcile(writer, r.live(created), nothing)
		r.wantRequests(0)
		r.reconcile(widgetstatus.NewWriter(manager), r.live(created), fill) // a restart
		r.wantRequests(0)
	})
}

func TestQuietAboutEmptyValues(t *testing.T) {
	for name, change := range map[string]change{
		"empty lists":             func(w *v1.Widget) { w.Status.Names, w.Status.Peers = []string{}, []string{} },
		"empty map":               func(w *v1.Widget) { w.Status.Notes = map[string]string{} },
		"pointer to empty struct": func(w *v1.Widget) { w.Status.Marker = &v1.Detail{} },
		"pointer to zero time":    func(w *v1.Widget) { w.Status.Synced = &metav1.Time{} },
		"empty raw object":        func(w *v1.Widget) { w.Status.Extra = &runtime.RawExtension{Raw: []byte(`{}`)} },
		"null in raw object":      func(w *v1.Widget) { w.Status.Extra = &runtime.RawExtension{Raw: []byte(`{"a":null,"b":[null]}`)} },
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				created := r.widget()
				r.reconcile(widgetstatus.NewWriter(manager), created, change)
				r.requests()
				r.reconcile(widgetstatus.NewWriter(manager), r.live(created), change)
				r.wantRequests(0)
			})
		})
	}
}

func TestQuietWritesTakeOneRequestEach(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		for _, change := range []change{phase("A"), mark("Ready", "True"), phase("B"), unmark("Ready"), phase(""), fill} {
			r.reconcile(writer, created, change) // the cache never catches up
			wantEqual(t, "the number of requests", len(r.requests()), 1)
		}
	})
}

func TestQuietAllowsTwoRequestsForEachWriteInBetween(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.editMetadata(created)
		r.reconcile(writer, created, phase("A"))
		r.wantRequests(3)

		r.reconcile(writer, created, phase("A"))
		r.wantRequests(0)

		r.onWrites(2, overtakenBy(func() { r.editMetadata(created) }))
		r.reconcile(writer, r.live(created), phase("B"))
		r.wantRequests(5)
	})
}

// The one write in between was paid for by the first Apply.
func TestQuietDoesNotPayTwiceForOneWriteInBetween(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.editMetadata(created)
		w := r.reconcile(writer, created, phase("A"))
		r.requests()

		must(t, r.apply(writer, changed(w, phase("B"))))
		r.wantRequests(1)
		r.reconcile(writer, created, phase("C"))
		r.wantRequests(1)
	})
}

func TestQuietAgainOnceAFailedWriteIsSettled(t *testing.T) {
	for name, fault := range map[string]fault{"lost request": dropRequest, "lost answer": dropAnswer} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, created := widgetstatus.NewWriter(manager), r.widget()
				r.reconcile(writer, created, phase("A"))
				r.onWrites(1, fault)
				wantErrorSaying(t, r.apply(writer, begin(writer, created, phase("B"))), "closed pipe")
				r.reconcile(writer, r.live(created), phase("A"))
				r.requests()

				r.reconcile(writer, r.live(created), phase("A"))
				r.wantRequests(0)
			})
		})
	}
}
