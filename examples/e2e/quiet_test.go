package e2e

import (
	"fmt"
	"net/http"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/contention"
	"github.com/statuskit/statuskit/examples/internal/operatortest"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/examples/widget/faulty"
	"github.com/statuskit/statuskit/examples/widget/status/quiet"
	"github.com/statuskit/statuskit/test/apiserver"
)

func onQuietClient(options *ctrl.Options) { options.NewClient = quiet.NewClient }

func TestFaultyWidgetOperatorOnTheQuietClientHasNoStatusConflict(t *testing.T) {
	counts := contention.Measure(t, faulty.Setup, onQuietClient)
	t.Logf("%+v", counts)
	if counts.StatusConflicts > 0 {
		t.Error("it met a conflict on a status")
	}
	if counts.IdleRequests > counts.IdleStatusWrites {
		t.Error("it updated a Deployment when idle")
	}
}

// The controller stamps the time on every pass, so its status does change once a
// second. The test makes the passes itself, to tell those writes from the rest.
func TestFaultyWidgetOperatorOnTheQuietClientSendsOnlyChanges(t *testing.T) {
	namespace, user := apiserver.Namespace(t), operatortest.Client(t, v1.AddToScheme)
	var mgr ctrl.Manager
	operator := operatortest.Start(t, namespace, v1.AddToScheme, func(m ctrl.Manager) error { mgr = m; return nil }, onQuietClient)
	widget := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "widget"}, Spec: v1.WidgetSpec{Image: "widget:1", Replicas: 1}}
	apiserver.Must(t, user.Create(t.Context(), widget))
	key := client.ObjectKeyFromObject(widget)

	awaitCache := func(live, cached client.Object) {
		apiserver.Must(t, user.Get(t.Context(), key, live))
		apiserver.Eventually(t, func() error {
			if err := mgr.GetCache().Get(t.Context(), key, cached); err != nil || cached.GetResourceVersion() == live.GetResourceVersion() {
				return err
			}
			return fmt.Errorf("the cache is behind on %T", live)
		})
	}
	pass := func() (writes, changes int) {
		before := widget.ResourceVersion
		_, err := (&faulty.Reconciler{Client: mgr.GetClient()}).Reconcile(t.Context(), ctrl.Request{NamespacedName: key})
		apiserver.Must(t, err)
		awaitCache(widget, &v1.Widget{})
		awaitCache(&appsv1.Deployment{}, &appsv1.Deployment{})
		for _, request := range operator.Traffic.Take() {
			if request.Method != http.MethodGet {
				writes++
			}
		}
		if widget.ResourceVersion != before {
			changes++
		}
		return writes, changes
	}

	awaitCache(widget, &v1.Widget{})
	pass() // creates the Deployment
	pass() // learns that its update changes nothing
	for silent := 0; silent < 20; {
		writes, changes := pass()
		if writes != changes {
			t.Fatalf("a pass sent %d writes for %d changes", writes, changes)
		}
		silent += 1 - writes
	}
}
