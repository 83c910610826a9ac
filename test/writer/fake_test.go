package writer

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientsetfake "k8s.io/client-go/kubernetes/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/podstatus"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// fakeRig is a rig on controller-runtime's fake client, as users' unit tests have it.
func fakeRig(t *testing.T) *rig {
	c := fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(&v1.Widget{}, &v1.Gizmo{}).Build()
	return &rig{t: t, namespace: "default", admin: c, client: c, wire: &wire{}}
}

func TestFakeClientStoresAndClears(t *testing.T) {
	r, writer := fakeRig(t), widgetstatus.NewWriter(manager)
	created := r.widget()
	r.mergePatch(created, `{"spec":{"size":7},"metadata":{"labels":{"kept":"yes"}}}`)
	// The fake rounds integers above 2^53.
	fillSmall := func(w *v1.Widget) { changed(w, fillAsStored, count(1)).Status.Extra.Raw = []byte(`{"a":1}`) }
	r.reconcile(writer, r.live(created), fillSmall)
	stored := r.live(created)
	wantStatus(t, stored.Status, changed(created.DeepCopy(), fillSmall).Status)

	r.reconcile(writer, stored, fillSmall)
	wantEqual(t, "the resourceVersion after an idle pass", r.live(created).ResourceVersion, stored.ResourceVersion)

	r.reconcile(writer, stored, func(w *v1.Widget) { w.Status = v1.WidgetStatus{Phase: "Cleared"} })
	stored = r.live(created)
	wantStatus(t, stored.Status, v1.WidgetStatus{Phase: "Cleared"})
	wantEqual(t, "the size", stored.Spec.Size, 7)
	wantEqual(t, "the label", stored.Labels["kept"], "yes")
}

func TestFakeClientWithoutBegin(t *testing.T) {
	r, writer := fakeRig(t), widgetstatus.NewWriter(manager)
	w := r.widget()
	must(t, r.apply(writer, changed(w, phase("A"))))
	must(t, r.apply(writer, changed(w, phase("B"))))
	wantEqual(t, "the phase", r.live(w).Status.Phase, "B")
}

func TestFakeClientRetriesAndRefuses(t *testing.T) {
	r, writer := fakeRig(t), widgetstatus.NewWriter(manager)
	cached := r.widget()
	r.editSpec(cached)
	r.reconcile(writer, cached, phase("A"))
	wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")

	w := begin(writer, r.live(cached), phase("B"))
	r.updateStatus(cached, phase("Theirs"))
	wantConflict(t, r.apply(writer, w))
	wantEqual(t, "the phase", r.live(cached).Status.Phase, "Theirs")
}

func TestFakeClientWithTwoWriters(t *testing.T) {
	for _, k := range []kind{widgetKind, gizmoKind} {
		r := fakeRig(t)
		created := k.create(r, "shared")
		for _, who := range []role{lead, helper} {
			writer, obj := k.newWriter(r, who), k.live(r, created)
			writer.begin(obj)
			k.set(obj, who, 1, metav1.ConditionTrue)
			must(t, writer.apply(obj))
		}
		for _, who := range []role{lead, helper} {
			wantEqual(t, "the share of "+string(who), k.share(k.live(r, created), who).timeless(), share{value: 1, condition: "True"})
		}
	}
}

// Table tests often keep one reconciler and give each case a new fake with an
// object of the same name, and no UID.
func TestFakeClientObjectsAreNotRemembered(t *testing.T) {
	writer := widgetstatus.NewWriter(manager)
	for range 2 {
		r, w := fakeRig(t), &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "subject"}}
		must(t, r.admin.Create(t.Context(), w))
		r.reconcile(writer, w, func(w *v1.Widget) { w.Status.Count++ })
		wantEqual(t, "the count", r.live(w).Status.Count, 1)
	}
}

// client-go's fake stores a write under the old resourceVersion, as a dry run seems to.
func TestFakeClientsetGetsOnePatchForEachWrite(t *testing.T) {
	clientset := clientsetfake.NewClientset(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "subject", UID: "uid", ResourceVersion: "1"}})
	pods, writer := clientset.CoreV1().Pods("default"), podstatus.NewWriter(manager)
	for _, message := range []string{"a", "b", ""} {
		pod, err := pods.Get(t.Context(), "subject", metav1.GetOptions{})
		must(t, err)
		writer.Begin(pod)
		pod.Status.Message = message
		clientset.ClearActions()
		must(t, writer.ApplyTyped(t.Context(), pods, pod))
		wantEqual(t, "the number of actions", len(clientset.Actions()), 1)
		pod, err = pods.Get(t.Context(), "subject", metav1.GetOptions{})
		must(t, err)
		wantEqual(t, "the message", pod.Status.Message, message)
	}
}
