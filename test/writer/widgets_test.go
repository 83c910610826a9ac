package writer

import (
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

const manager = "operator"

var longAgo = metav1.NewTime(time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC))

// A change is what a reconciler does to a Widget between Begin and Apply.
type change func(*v1.Widget)

func nothing(*v1.Widget) {}

func phase(phase string) change { return func(w *v1.Widget) { w.Status.Phase = phase } }

func count(count int64) change { return func(w *v1.Widget) { w.Status.Count = count } }

func mark(conditionType string, status metav1.ConditionStatus) change {
	return func(w *v1.Widget) { widgetstatus.SetCondition(w, conditionType, status, "Tested", "") }
}

func unmark(conditionType string) change {
	return func(w *v1.Widget) { widgetstatus.RemoveCondition(w, conditionType) }
}

func condition(conditionType string, status metav1.ConditionStatus, since metav1.Time) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: status, Reason: "Tested", LastTransitionTime: since}
}

// widget creates a Widget with no status.
func (r *rig) widget() *v1.Widget {
	r.t.Helper()
	w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "w" + strconv.FormatInt(serial.Add(1), 10)}}
	must(r.t, r.admin.Create(r.t.Context(), w))
	return w
}

// live reads the stored Widget of w's name.
func (r *rig) live(w *v1.Widget) *v1.Widget {
	r.t.Helper()
	live := &v1.Widget{}
	must(r.t, r.admin.Get(r.t.Context(), client.ObjectKeyFromObject(w), live))
	return live
}

// recreate replaces w on the server by a new Widget of its name.
func (r *rig) recreate(w *v1.Widget) *v1.Widget {
	r.t.Helper()
	must(r.t, r.admin.Delete(r.t.Context(), w.DeepCopy()))
	next := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name}}
	must(r.t, r.admin.Create(r.t.Context(), next))
	return next
}

// updateStatus writes as an operator does that has no generated writer.
func (r *rig) updateStatus(w *v1.Widget, changes ...change) *v1.Widget {
	r.t.Helper()
	live := changed(r.live(w), changes...)
	must(r.t, r.admin.Status().Update(r.t.Context(), live, client.FieldOwner(manager)))
	return live
}

func (r *rig) apply(writer *widgetstatus.Writer, w *v1.Widget) error {
	typed := typedClient(r, "widgets", w.Namespace, func() *v1.Widget { return &v1.Widget{} })
	return apply[*v1.Widget, widgetstatus.TypedClient](r, writer, typed, w)
}

func changed(w *v1.Widget, changes ...change) *v1.Widget {
	for _, change := range changes {
		change(w)
	}
	return w
}

// begin is the first half of a reconcile that finds cached in its cache.
func begin(writer *widgetstatus.Writer, cached *v1.Widget, changes ...change) *v1.Widget {
	w := cached.DeepCopy()
	writer.Begin(w)
	return changed(w, changes...)
}

// reconcile is a whole reconcile that must succeed. It returns the reconciler's copy.
func (r *rig) reconcile(writer *widgetstatus.Writer, cached *v1.Widget, changes ...change) *v1.Widget {
	r.t.Helper()
	w := begin(writer, cached, changes...)
	must(r.t, r.apply(writer, w))
	return w
}

func wantStatus(t *testing.T, got, want v1.WidgetStatus) {
	t.Helper()
	wantEqual(t, "the status", toJSON(t, got), toJSON(t, want))
}
