// Package unguardedupdate holds updates with and without guards.
package unguardedupdate

import (
	"context"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const finalizer = "example.com/cleanup"

type Guards struct {
	client.Client
	enabled bool
	dirty   bool
	sent    map[string]string
}

func (r *Guards) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var pod corev1.Pod
	if err := r.Get(ctx, req.NamespacedName, &pod); err != nil {
		return reconcile.Result{}, err
	}
	var service corev1.Service
	if err := r.Get(ctx, req.NamespacedName, &service); err != nil {
		return reconcile.Result{}, err
	}
	r.bare(ctx, &pod)
	r.noGuards(ctx, &pod, &service)
	r.testsOfOtherFields(ctx, &pod)
	r.bothBranches(ctx, &pod)
	r.picked(ctx)
	r.createOrReplace(ctx, &appsv1.Deployment{})
	r.compared(ctx, &pod, req.Name)
	r.flags(ctx, &pod, &service, req.Name)
	r.states(ctx, &pod)
	r.finalizers(ctx, &pod)
	r.hashed(ctx, &pod, req.Name)
	r.otherWrites(ctx, &pod)
	r.afterCreate(ctx, &pod)
	r.occasional(ctx, &pod, &appsv1.Deployment{}, req.Name)
	r.seldom(ctx, req.Name)
	r.afterDefaulting(ctx, &pod, req.Name)
	r.indirect(ctx, &pod, &corev1.Secret{})
	return reconcile.Result{}, nil
}

func (r *Guards) bare(ctx context.Context, pod *corev1.Pod) {
	pod.Labels["ready"] = "true"
	_ = r.Update(ctx, pod) // want `Update sends pod on every pass`
	pod.Status.Message = "ready"
	_ = r.Status().Update(ctx, pod) // want `sends pod on every pass`
}

func (r *Guards) noGuards(ctx context.Context, pod *corev1.Pod, service *corev1.Service) {
	if pod == nil || !pod.DeletionTimestamp.IsZero() || pod.GetDeletionTimestamp() != nil {
		return
	}
	if !r.enabled || service.Spec.ClusterIP == "" {
		return
	}
	pod.Status.PodIP = service.Spec.ClusterIP
	_ = r.Status().Update(ctx, pod) // want `sends pod`
}

func paused(pod *corev1.Pod) bool { return pod.Annotations["paused"] == "true" }

func (r *Guards) testsOfOtherFields(ctx context.Context, pod *corev1.Pod) {
	if paused(pod) || pod.Spec.NodeName == "" || !controllerutil.ContainsFinalizer(pod, finalizer) {
		return
	}
	pod.Status.Message = "placed"
	_ = r.Status().Update(ctx, pod) // want `sends pod`
}

func (r *Guards) bothBranches(ctx context.Context, pod *corev1.Pod) {
	if pod.Status.Message != "ready" {
		if err := ctx.Err(); err != nil {
			return
		}
		pod.Status.Message = "ready"
	}
	_ = r.Status().Update(ctx, pod) // want `sends pod`
}

func (r *Guards) picked(ctx context.Context) {
	var secrets corev1.SecretList
	if r.List(ctx, &secrets) != nil {
		return
	}
	for _, secret := range secrets.Items {
		if string(secret.Data["server"]) == "local" {
			secret.Data["scope"] = []byte("all")
			_ = r.Update(ctx, &secret) // want `sends secret`
		}
		if string(secret.Data["scope"]) != "all" {
			secret.Data["scope"] = []byte("all")
			_ = r.Update(ctx, &secret)
		}
	}
}

func (r *Guards) createOrReplace(ctx context.Context, desired client.Object) {
	if err := r.Create(ctx, desired); apierrors.IsAlreadyExists(err) {
		_ = r.Update(ctx, desired) // want `sends desired`
	}
}

func sameStatus(a, b corev1.PodStatus) bool {
	if a.Message != b.Message {
		return false
	}
	return a.Reason == b.Reason
}

func (r *Guards) compared(ctx context.Context, pod *corev1.Pod, message string) {
	before := pod.DeepCopy()
	pod.Status.Message = message
	if !equality.Semantic.DeepEqual(before.Status, pod.Status) {
		_ = r.Status().Update(ctx, pod)
	}
	if !sameStatus(before.Status, pod.Status) {
		_ = r.Status().Update(ctx, pod)
	}
	if before.Status.Message != message || r.enabled {
		if ctx.Err() != nil {
			return
		}
		_ = r.Status().Update(ctx, pod)
	}
	// A guard that cannot work is deadguard's to report.
	if !reflect.DeepEqual(&before.Status, pod.Status) {
		_ = r.Status().Update(ctx, pod)
	}
}

func setLabel(modified *bool, object *metav1.ObjectMeta, value string) {
	if object.Labels["app"] != value {
		object.Labels["app"] = value
		*modified = true
	}
}

func (r *Guards) note(pod *corev1.Pod, message string) {
	if pod.Status.Message != message {
		pod.Status.Message = message
		r.dirty = true
	}
}

func (r *Guards) flags(ctx context.Context, pod *corev1.Pod, service *corev1.Service, value string) {
	changed := false
	if pod.Spec.Hostname != value {
		pod.Spec.Hostname = value
		changed = true
	}
	if changed {
		_ = r.Update(ctx, pod)
	}

	var modified bool
	setLabel(&modified, &pod.ObjectMeta, value)
	if modified {
		_ = r.Update(ctx, pod)
	}

	if meta.SetStatusCondition(&service.Status.Conditions, metav1.Condition{Type: "Ready"}) {
		_ = r.Status().Update(ctx, service)
	}

	r.note(pod, value)
	if r.dirty {
		_ = r.Status().Update(ctx, pod)
	}
}

func (r *Guards) states(ctx context.Context, pod *corev1.Pod) {
	if pod.Status.Phase == "" {
		pod.Status.Phase = corev1.PodPending
		_ = r.Status().Update(ctx, pod)
	}
	if pod.Status.Reason != "" {
		pod.Status.Reason = ""
		_ = r.Status().Update(ctx, pod)
	}
	if pod.Status.StartTime == nil {
		pod.Status.StartTime = new(metav1.Now())
		_ = r.Status().Update(ctx, pod)
	}
	if pod.Generation != pod.Status.ObservedGeneration {
		pod.Status.ObservedGeneration = pod.Generation
		_ = r.Status().Update(ctx, pod)
	}
	if _, ok := pod.Annotations["restart"]; ok {
		delete(pod.Annotations, "restart")
		_ = r.Update(ctx, pod)
	}
}

func (r *Guards) finalizers(ctx context.Context, pod *corev1.Pod) {
	if controllerutil.AddFinalizer(pod, finalizer) {
		_ = r.Update(ctx, pod)
	}
	if !controllerutil.ContainsFinalizer(pod, finalizer) {
		controllerutil.AddFinalizer(pod, finalizer)
		_ = r.Update(ctx, pod)
	}
	if !slices.Contains(pod.GetFinalizers(), finalizer) {
		pod.SetFinalizers(append(pod.GetFinalizers(), finalizer))
		_ = r.Update(ctx, pod)
	}
	if !pod.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(pod, finalizer)
		_ = r.Update(ctx, pod) // strict `sends pod`
	}
}

func (r *Guards) hashed(ctx context.Context, live *corev1.Pod, hash string) {
	desired := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"hash": hash}}}
	if live.Annotations["hash"] != hash {
		_ = r.Update(ctx, desired)
	}
	if r.sent[live.Name] != hash {
		r.sent[live.Name] = hash
		_ = r.Update(ctx, desired)
	}
}

func (r *Guards) otherWrites(ctx context.Context, pod *corev1.Pod) {
	before := pod.DeepCopy()
	pod.Labels["ready"] = "true"
	_ = r.Update(ctx, pod, client.DryRunAll)
	_ = client.NewDryRunClient(r.Client).Status().Update(ctx, pod)
	_ = r.Patch(ctx, pod, client.MergeFrom(before))          // strict `Patch sends pod`
	_ = r.Status().Patch(ctx, pod, client.MergeFrom(before)) // strict `sends pod`
	_, _ = controllerutil.CreateOrUpdate(ctx, r.Client, pod, func() error { return nil })
	//statusvet:ignore unguardedupdate the write is a heartbeat
	_ = r.Update(ctx, pod)
}

func (r *Guards) afterCreate(ctx context.Context, pod *corev1.Pod) {
	var config corev1.ConfigMap
	if err := r.Get(ctx, client.ObjectKeyFromObject(pod), &config); apierrors.IsNotFound(err) {
		if r.Create(ctx, &config) != nil {
			return
		}
		pod.Status.Message = "configured"
		_ = r.Status().Update(ctx, pod) // strict `sends pod`
	}
}
