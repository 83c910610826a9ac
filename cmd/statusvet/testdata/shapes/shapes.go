// Package shapes has reconcilers that a careless migration would break.
package shapes

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/examples/widget/shapes/kube"
	"github.com/statuskit/statuskit/examples/widget/shapes/plan"
)

// A Reconciler is built by a literal in another package.
type Reconciler struct {
	client.Client
	Typed Widgets
	Cache Lister
	Shape string
	Slow  func() // takes long enough for someone to edit the spec

}

type Widgets interface {
	Get(context.Context, string, metav1.GetOptions) (*v1.Widget, error)
	UpdateStatus(context.Context, *v1.Widget, metav1.UpdateOptions) (*v1.Widget, error)
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (*v1.Widget, error)
}

type Lister interface {
	List(labels.Selector) ([]*v1.Widget, error)
	Get(string) (*v1.Widget, error)
}

// Names lists the shapes.
var Names = []string{"copied", "copiedInto", "elsewhere", "refetched", "reloaded", "lastSuccess", "steps", "generic", "listed", "perPass", "tagged", "answered", "typedList"}

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	var err error
	switch r.Shape {
	case "copied":
		plan.IsolateOne(w)
		err = r.Status().Update(ctx, w.DeepCopy())
	case "copiedInto":
		wanted := v1.WidgetStatus{ReadyReplicas: w.Spec.Replicas}
		wanted.DeepCopyInto(&w.Status)
		out := w.DeepCopy()
		err = r.Status().Update(ctx, out)
	case "elsewhere":
		scope := plan.NewScope(r.Client, w)
		scope.Widget().Status.ReadyReplicas += 2
		err = scope.Close(ctx)
	case "refetched":
		err = r.refetched(ctx, w)
	case "reloaded":
		err = r.reloaded(ctx, w)
	case "lastSuccess":
		err = r.lastSuccess(ctx, w)
	case "steps":
		err = r.steps(ctx, w)
	case "generic":
		err = (&counter[int32]{r.Client, 3}).add(ctx, req.NamespacedName)
	case "listed":
		err = r.listed(ctx, req.Namespace)
	case "perPass":
		err = (&pass{Client: r.Client, ready: w.Spec.Replicas % 2}).run(ctx, req.NamespacedName)
	case "tagged":
		err = r.onPlatform(ctx, req.NamespacedName)
	case "answered":
		err = r.answered(ctx, req.Name)
	case "typedList":
		err = r.typedList(ctx)
	}
	return reconcile.Result{}, err
}

// refetched must not claim a generation that it has not seen.
func (r *Reconciler) refetched(ctx context.Context, w *v1.Widget) error {
	if w.Status.ObservedGeneration == w.Generation {
		return nil
	}
	r.Slow()
	w.Status.ReadyReplicas, w.Status.ObservedGeneration = w.Spec.Replicas, w.Generation
	latest := &v1.Widget{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), latest); err != nil {
		return err
	}
	latest.Status = w.Status
	return r.Status().Update(ctx, latest)
}

func (r *Reconciler) reloaded(ctx context.Context, w *v1.Widget) error {
	if w.Status.ReadyReplicas != w.Spec.Replicas {
		w.Status.ReadyReplicas = w.Spec.Replicas
		if err := r.Status().Update(ctx, w); err != nil {
			return err
		}
		if err := kube.Reload(ctx, r.Client, w); err != nil {
			return err
		}
	}
	w.Status.ObservedGeneration = w.Generation
	return r.Status().Update(ctx, w)
}

var ErrEven = errors.New("an even number of replicas")

func (r *Reconciler) lastSuccess(ctx context.Context, w *v1.Widget) error {
	if w.Spec.Replicas%2 == 0 {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: "False", Reason: "Even"})
		return errors.Join(ErrEven, r.Status().Update(ctx, w))
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: "True", Reason: "Odd"})
	w.Status.ObservedGeneration = w.Generation
	return r.Status().Update(ctx, w)
}

func (r *Reconciler) steps(ctx context.Context, w *v1.Widget) error {
	w.Status.ReadyReplicas = 0
	if err := r.Status().Update(ctx, w); err != nil {
		return err
	}
	for range 25 {
		w.Status.ReadyReplicas++
		if err := r.Status().Update(ctx, w); err != nil {
			return err
		}
	}
	w.Status.ReadyReplicas += w.Spec.Replicas
	return r.Status().Update(ctx, w)
}

type counter[N ~int32] struct {
	client.Client
	step N
}

func (c *counter[N]) add(ctx context.Context, key client.ObjectKey) error {
	w, err := kube.Fetch[v1.Widget](ctx, c.Client, key)
	if err != nil {
		return err
	}
	w.Status.ReadyReplicas += int32(c.step)
	return c.Status().Update(ctx, w)
}

// listed changes the items in one loop, and writes them in another.
func (r *Reconciler) listed(ctx context.Context, namespace string) error {
	var all v1.WidgetList
	if err := r.List(ctx, &all, client.InNamespace(namespace)); err != nil {
		return err
	}
	for i := range all.Items {
		all.Items[i].Status.ReadyReplicas++
	}
	for _, item := range all.Items {
		if err := r.Status().Update(ctx, &item); err != nil {
			return err
		}
	}
	return nil
}

// A pass lives for one reconcile.
type pass struct {
	client.Client
	ready int32
}

func (p *pass) run(ctx context.Context, key client.ObjectKey) error {
	var w v1.Widget
	if err := p.Get(ctx, key, &w); err != nil {
		return err
	}
	w.Status.ReadyReplicas = p.ready
	return p.Status().Update(ctx, &w)
}

// answered tells from the answer whether its write changed anything.
func (r *Reconciler) answered(ctx context.Context, name string) error {
	cached, err := r.Cache.Get(name)
	if err != nil {
		return err
	}
	sent := cached.DeepCopy()
	sent.Status.ObservedGeneration = sent.Generation
	stored, err := r.Typed.UpdateStatus(ctx, sent, metav1.UpdateOptions{})
	if err != nil || stored.ResourceVersion == sent.ResourceVersion {
		return err
	}
	stored.Status.ReadyReplicas++
	_, err = r.Typed.UpdateStatus(ctx, stored, metav1.UpdateOptions{})
	return err
}

func (r *Reconciler) typedList(ctx context.Context) error {
	all, err := r.Cache.List(labels.Everything())
	if err != nil {
		return err
	}
	for _, cached := range all {
		changed := cached.DeepCopy()
		changed.Status.ReadyReplicas = cached.Status.ReadyReplicas + 1
		if _, err := r.Typed.UpdateStatus(ctx, changed, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
