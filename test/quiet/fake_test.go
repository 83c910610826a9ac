package quiet

import (
	"context"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

func TestItWorksOverTheFakeClient(t *testing.T) {
	for _, uid := range []types.UID{"", "first"} {
		t.Run("UID="+string(uid), func(t *testing.T) {
			w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "w", UID: uid}, Spec: v1.Spec{Size: 1}, Status: v1.Status{Phase: "A"}}
			bare := fake.NewClientBuilder().WithScheme(scheme).WithObjects(clone(w)).WithStatusSubresource(w).Build()
			var last quiet.Outcome
			r := &rig{t: t, wire: &wire{}, other: bare}
			r.Client = quiet.Wrap(bare, quiet.WithHook(func(_ context.Context, e quiet.Event) { last = e.Outcome })).(client.WithWatch)

			r.pass(statusUpdate, w, "A")
			wantEqual(t, "an unchanged status", last, quiet.OutcomeSkipped)

			old := read(r, w)
			r.edit(w, sized("2"))
			for _, phase := range []string{"B", "C"} {
				must(t, r.setPhase(old, phase))
				wantEqual(t, "an outdated copy", last, quiet.OutcomeRetried)
				wantEqual(t, "the caller's size", old.Spec.Size, 1)
				r.stored(w, "status.phase", phase)
			}
			for _, v := range specVerbs[:6] {
				r.pass(v, w, "4")
				r.stored(w, "spec.size", "4")
				r.pass(update, w, "3")
			}
			r.pass(byWriter(), w, "D")
			r.stored(w, "status.phase", "D")

			// The versions of the new object start again, below those of the old.
			must(t, bare.Delete(ctx, w))
			if uid != "" {
				w.UID = "second"
			}
			must(t, bare.Create(ctx, clone(w)))
			wantEqual(t, "the new object's size", read(r, w).Spec.Size, 1)
			wantConflict(t, r.setPhase(old, "E"))
			r.pass(statusUpdate, w, "D")
			r.stored(w, "status.phase", "D")

			config := corev1ac.ConfigMap("c", "default").WithData(map[string]string{"a": "b"})
			must(t, r.Apply(ctx, config, owner))
			wantEqual(t, "the applied version", *config.ResourceVersion, "1")
		})
	}
}
