package unguardedupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/unguardedupdate/helper"
)

// In byCaller the verdict on a helper depends on what each caller passes.
type byCaller struct {
	client.Client
	clientset kubernetes.Interface
}

func (r *byCaller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return reconcile.Result{}, err
	}
	was := pod.Status.Message
	pod.Status.Message = req.Name
	_ = helper.PutIf(ctx, r.clientset, pod, was, req.Name)
	_ = helper.Pulse(ctx, r.clientset, &corev1.Node{})

	r.saveIf(ctx, pod, was != req.Name)
	r.saveIf(ctx, pod, true)

	unless(was == req.Name, func() { _ = r.Status().Update(ctx, pod) })
	unless(false, func() { _ = r.Status().Update(ctx, pod) }) // want "on every pass"
	return reconcile.Result{}, r.descend(ctx, pod)
}

func (r *byCaller) saveIf(ctx context.Context, pod *corev1.Pod, changed bool) {
	if changed {
		_ = r.Status().Update(ctx, pod) // want "on every pass"
	}
}

func unless(skip bool, step func()) {
	if !skip {
		step()
	}
}

func (r *byCaller) ascend(ctx context.Context, pod *corev1.Pod) error {
	if err := r.Status().Update(ctx, pod); err != nil { // want "on every pass"
		return r.descend(ctx, pod)
	}
	return nil
}

func (r *byCaller) descend(ctx context.Context, pod *corev1.Pod) error { return r.ascend(ctx, pod) }

func NewLoop(c client.Client) *helper.Loop {
	return new(helper.Factory).WithSync(func(ctx context.Context, _ string) error {
		return c.Update(ctx, &corev1.ConfigMap{}) // want "on every pass"
	}).Build()
}
