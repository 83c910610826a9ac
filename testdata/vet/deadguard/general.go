package deadguard

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
	"example.com/vet/deadguard/plain"
	"example.com/vet/deadguard/settings"
)

func variable(name, value string) corev1.EnvVar { return corev1.EnvVar{Name: name, Value: value} }

func OrderFromPlainPackage(d *appsv1.Deployment, w *api.Widget) {
	d.Spec.Template.Spec.Containers[0].Env = plain.Entries(w.Spec.Selector, variable) // want `the result of Entries \(deadguard/plain/plain.go:\d+\) is filled in map order`
	d.Spec.Template.Spec.Containers[0].Args = plain.Flags(w.Spec.Selector).Args()     // want "the result of Args"
}

func covers(want, have any) bool { return equality.Semantic.DeepDerivative(want, have) }

func ThroughWrappers(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	live := &corev1.Service{}
	_ = c.Get(ctx, key, live)
	ports := []corev1.ServicePort{{Port: 80}}
	return covers(ports, live.Spec.Ports) && // want "ports lacks TargetPort"
		plain.Same(ports, live.Spec.Ports) && // want "ports lacks Protocol and TargetPort"
		plain.Same(map[string]string{"app": key.Name}, live.Spec.Selector)
}

func TemplateMetadata(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	live := &appsv1.Deployment{}
	_ = c.Get(ctx, key, live)
	want := metav1.ObjectMeta{Labels: map[string]string{"app": key.Name}}
	return equality.Semantic.DeepEqual(want, live.Spec.Template.ObjectMeta) &&
		equality.Semantic.DeepEqual(want, live.ObjectMeta) // want "lacks the uid"
}

func OptionalCompared(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	w, live := &api.Widget{}, &appsv1.Deployment{}
	_ = c.Get(ctx, key, w)
	_ = c.Get(ctx, key, live)
	want := live.DeepCopy()
	want.Spec.RevisionHistoryLimit = w.Spec.Replicas
	return equality.Semantic.DeepEqual(want.Spec, live.Spec) && // want "has a nil RevisionHistoryLimit while the spec omits that"
		equality.Semantic.DeepEqual(w.Spec.Replicas, live.Spec.ProgressDeadlineSeconds) // want "has a nil ProgressDeadlineSeconds"
}

func OptionalTested(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	w, live := &api.Widget{}, &appsv1.Deployment{}
	_ = c.Get(ctx, key, w)
	_ = c.Get(ctx, key, live)
	want := live.DeepCopy()
	want.Spec.RevisionHistoryLimit = w.Spec.Replicas
	return equality.Semantic.DeepEqual(want.Spec, live.Spec) || w.Spec.Replicas == nil
}

func WriteOnlyOfAnyKind(ctx context.Context, c client.Client, o client.Object) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, o, func() error {
		settings.Credentials(o) // want "sets the StringData"
		return nil
	})
}

func OptionalInHelper(ctx context.Context, c client.Client, w *api.Widget, d *appsv1.Deployment) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, d, func() error {
		settings.Limit(&d.Spec, w.Spec) // want "an optional field"
		return nil
	})
}

func StatusFromSet(pods []corev1.Pod) corev1.NodeStatus {
	volumes := sets.New[corev1.UniqueVolumeName]()
	for _, pod := range pods {
		volumes.Insert(corev1.UniqueVolumeName(pod.Name))
	}
	return corev1.NodeStatus{VolumesInUse: volumes.UnsortedList()} // want "so the status changes on most passes"
}
