// Package childwriter uses a child writer that statusgen really made. No rule
// has anything to say of its calls.
package childwriter

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/unsafeapply/status/children"
	"example.com/vet/unsafeapply/status/widgetstatus"
)

func buildDeployment(w *api.Widget) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name, Labels: map[string]string{"app": w.Name}},
		Spec:       appsv1.DeploymentSpec{Replicas: w.Spec.Replicas},
	}
}

func buildService(w *api.Widget) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
	}
}

type reconciler struct {
	client.Client
	children *children.Writer
	status   *widgetstatus.Writer
}

// The owner passes through Apply with a status that is not stored yet.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	r.status.Begin(w)
	w.Status.Phase = "Running"
	deployment := buildDeployment(w)
	if _, err := r.children.Apply(ctx, r.Client, w, deployment, children.CreateOnly("spec.replicas")); err != nil {
		return ctrl.Result{}, err
	}
	if _, err := r.children.Delete(ctx, r.Client, w, buildService(w)); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.ReadyReplicas = deployment.Status.ReadyReplicas
	return ctrl.Result{}, r.status.Apply(ctx, r.Client, w)
}

type typed struct {
	widgets  api.WidgetLister
	services coreclient.ServiceInterface
	lister   corelisters.ServiceNamespaceLister
	children *children.Writer
}

// The owner is the lister's own object.
func (t *typed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w, err := t.widgets.Get(req.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	service := buildService(w)
	if _, err := children.ApplyTyped(ctx, t.children, t.services, t.lister, w, service); err != nil {
		return ctrl.Result{}, err
	}
	if service.Spec.PublishNotReadyAddresses {
		service.Spec.PublishNotReadyAddresses = false // it is a copy of the live object
		_, err = t.services.Update(ctx, service, metav1.UpdateOptions{})
	}
	return ctrl.Result{}, err
}

type mixed struct {
	client.Client
	children *children.Writer
}

// Apply leaves the live object in its argument, so an Update of that loses nothing.
func (m *mixed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := m.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	deployment := buildDeployment(w)
	if _, err := m.children.Apply(ctx, m.Client, w, deployment); err != nil {
		return ctrl.Result{}, err
	}
	if deployment.Spec.Paused {
		deployment.Spec.Paused = false
		return ctrl.Result{}, m.Update(ctx, deployment)
	}
	return ctrl.Result{}, nil
}

type byHand struct{ client.Client }

// The same child without the writer.
func (h *byHand) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := h.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, h.Update(ctx, buildDeployment(w)) // want "built at" // want "on every pass"
}
