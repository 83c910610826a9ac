package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statuskit/statuskit/examples/internal/operatortest"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	before "github.com/statuskit/statuskit/examples/widget/before"
	after "github.com/statuskit/statuskit/examples/widget/shapes"
	"github.com/statuskit/statuskit/test/apiserver"
)

func TestMain(m *testing.M) { apiserver.Main(m, "../crd") }

func TestShapes(t *testing.T) {
	for _, shape := range before.Names {
		t.Run(shape, func(t *testing.T) {
			want, oldConflicts := history(t, func(c *lagging, slow func()) reconcile.Reconciler {
				return &before.Reconciler{Client: c, Typed: typed{c}, Cache: lister{c}, Shape: shape, Slow: slow}
			})
			got, newConflicts := history(t, func(c *lagging, slow func()) reconcile.Reconciler {
				return &after.Reconciler{Client: c, Typed: typed{c}, Cache: lister{c}, Shape: shape, Slow: slow}
			})
			if !slices.Equal(got, want) {
				t.Errorf("the stored statuses differ\nbefore: %q\nafter:  %q", want, got)
			}
			if oldConflicts == 0 || newConflicts > 0 {
				t.Errorf("got %d conflicts before and %d after, want some and none", oldConflicts, newConflicts)
			}
		})
	}
}

// history returns the stored status after each pass. The cache catches up only
// with an edit to the spec, and after a conflict, when the pass is repeated.
func history(t *testing.T, build func(*lagging, func()) reconcile.Reconciler) (statuses []string, conflicts int) {
	c := &lagging{Client: operatortest.Client(t, v1.AddToScheme)}
	c.cached = &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace(t), Name: "one"}, Spec: v1.WidgetSpec{Image: "app", Replicas: 1}}
	apiserver.Must(t, c.Create(t.Context(), c.cached))
	key := client.ObjectKeyFromObject(c.cached)
	live := func() *v1.Widget {
		w := &v1.Widget{}
		apiserver.Must(t, c.Client.Get(t.Context(), key, w))
		return w
	}
	scale := func(replicas int) {
		patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
		apiserver.Must(t, c.Patch(t.Context(), c.cached, client.RawPatch(types.MergePatchType, patch)))
	}
	overtaken := false
	r := build(c, func() {
		if !overtaken {
			overtaken = true
			scale(7)
		}
	})

	for _, replicas := range []int{0, 0, 2, 0, 3, 0, 0, 4} {
		if replicas > 0 {
			scale(replicas)
		}
		for {
			_, err := r.Reconcile(t.Context(), reconcile.Request{NamespacedName: key})
			if !apierrors.IsConflict(err) {
				if !errors.Is(err, before.ErrEven) && !errors.Is(err, after.ErrEven) {
					apiserver.Must(t, err)
				}
				break
			}
			conflicts, c.cached = conflicts+1, live()
		}
		status := live().Status
		for i := range status.Conditions {
			status.Conditions[i].LastTransitionTime = metav1.Time{}
		}
		statuses = append(statuses, fmt.Sprint(status))
	}
	return statuses, conflicts
}

type lagging struct {
	client.Client
	cached *v1.Widget
}

func (c *lagging) Get(_ context.Context, _ client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	c.cached.DeepCopyInto(obj.(*v1.Widget))
	return nil
}

func (c *lagging) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	list.(*v1.WidgetList).Items = []v1.Widget{*c.cached.DeepCopy()}
	return nil
}

type lister struct{ *lagging }

func (l lister) Get(string) (*v1.Widget, error)             { return l.cached, nil }
func (l lister) List(labels.Selector) ([]*v1.Widget, error) { return []*v1.Widget{l.cached}, nil }

// typed stands for a generated clientset.
type typed struct{ *lagging }

func (c typed) Get(ctx context.Context, _ string, _ metav1.GetOptions) (*v1.Widget, error) {
	w := &v1.Widget{}
	return w, c.Client.Get(ctx, client.ObjectKeyFromObject(c.cached), w)
}

func (c typed) UpdateStatus(ctx context.Context, w *v1.Widget, _ metav1.UpdateOptions) (*v1.Widget, error) {
	w = w.DeepCopy()
	return w, c.Status().Update(ctx, w)
}

func (c typed) Patch(ctx context.Context, name string, form types.PatchType, data []byte, options metav1.PatchOptions, _ ...string) (*v1.Widget, error) {
	w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: c.cached.Namespace, Name: name}}
	patch := client.PatchOptions{FieldManager: options.FieldManager, Force: options.Force}
	return w, c.Status().Patch(ctx, w, client.RawPatch(form, data), &client.SubResourcePatchOptions{PatchOptions: patch})
}
