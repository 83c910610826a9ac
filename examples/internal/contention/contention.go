// Package contention measures a Widget controller on a real API server: first
// while someone else edits its Widgets, then while nothing happens.
package contention

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/operatortest"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/test/apiserver"
)

const (
	widgetCount = 5
	rounds      = 12
	idlePasses  = 3 * widgetCount
)

// Counts is what a controller did.
type Counts struct {
	ReconcileErrors  int // of any kind, over the whole run
	StatusConflicts  int // those of them that are conflicts on a Widget
	IdleRequests     int // sent during 15 passes in which nothing had changed
	IdleStatusWrites int // those of them that wrote a status
}

// Measure runs the controller that setup adds to a manager. It fails the test
// unless every Widget ends with the right status. The test binary's TestMain
// must call [apiserver.Main] with the Widget CRD.
func Measure(t *testing.T, setup func(ctrl.Manager) error, changes ...func(*ctrl.Options)) Counts {
	namespace := apiserver.Namespace(t)
	operator := operatortest.Start(t, namespace, v1.AddToScheme, setup, changes...)
	user := operatortest.Client(t, v1.AddToScheme)

	var widgets []*v1.Widget
	for i := range widgetCount {
		widget := &v1.Widget{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "widget-" + strconv.Itoa(i)},
			Spec:       v1.WidgetSpec{Image: "widget:1", Replicas: 1},
		}
		apiserver.Must(t, user.Create(t.Context(), widget))
		widgets = append(widgets, widget)
	}
	for round := range rounds {
		for _, widget := range widgets {
			edit(t, user, widget, round)
		}
	}
	for _, widget := range widgets {
		becomeReady(t, user, widget)
	}

	// The last writes wake the controller once more; idleness starts after that.
	operator.AwaitPasses(t, idlePasses)
	operator.Traffic.Take()
	operator.AwaitPasses(t, idlePasses)
	idle := operator.Traffic.Take()

	errs := operator.Errors()
	return Counts{
		ReconcileErrors:  len(errs),
		StatusConflicts:  count(errs, isWidgetConflict),
		IdleRequests:     len(idle),
		IdleStatusWrites: count(idle, apiserver.Request.IsStatusWrite),
	}
}

// edit scales a Widget, which starts a reconcile, and annotates it while that
// reconcile is under way. Then it waits for the status to follow, so that a
// controller never loses more than two races running.
func edit(t *testing.T, user client.Client, widget *v1.Widget, round int) {
	for _, patch := range []string{
		fmt.Sprintf(`{"spec":{"replicas":%d}}`, round+2),
		fmt.Sprintf(`{"metadata":{"annotations":{"example.com/round":"%d"}}}`, round),
	} {
		apiserver.Must(t, user.Patch(t.Context(), widget, client.RawPatch(types.MergePatchType, []byte(patch))))
	}
	await(t, user, widget, func() bool { return widget.Status.ObservedGeneration == widget.Generation })
}

// becomeReady plays the Deployment controller, and waits for the Widget to follow.
func becomeReady(t *testing.T, user client.Client, widget *v1.Widget) {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: widget.Namespace, Name: widget.Name}}
	await(t, user, deployment, func() bool { return *deployment.Spec.Replicas == widget.Spec.Replicas })
	patch := fmt.Appendf(nil, `{"status":{"replicas":%d,"readyReplicas":%[1]d}}`, widget.Spec.Replicas)
	apiserver.Must(t, user.Status().Patch(t.Context(), deployment, client.RawPatch(types.MergePatchType, patch)))
	await(t, user, widget, func() bool {
		return widget.Status.ReadyReplicas == widget.Spec.Replicas && meta.IsStatusConditionTrue(widget.Status.Conditions, "Ready")
	})
}

// await reads obj until done is true.
func await(t *testing.T, user client.Client, obj client.Object, done func() bool) {
	t.Helper()
	apiserver.Eventually(t, func() error {
		if err := user.Get(t.Context(), client.ObjectKeyFromObject(obj), obj); err != nil || done() {
			return err
		}
		return fmt.Errorf("stuck at %+v", obj)
	})
}

func isWidgetConflict(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsConflict(err) && status.ErrStatus.Details.Kind != "deployments"
}

func count[T any](items []T, match func(T) bool) int {
	return len(items) - len(slices.DeleteFunc(slices.Clone(items), match))
}
