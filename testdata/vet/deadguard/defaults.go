package deadguard

import (
	"context"
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/deadguard/helper"
)

func service() *corev1.Service {
	return &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
}

func spelledOut() []corev1.ServicePort {
	return []corev1.ServicePort{{Port: 80, Protocol: corev1.ProtocolTCP, TargetPort: intstr.FromInt32(80)}}
}

func WholeObject(ctx context.Context, clientset kubernetes.Interface) {
	desired := &corev1.ConfigMap{Data: map[string]string{"a": "b"}}
	live, err := clientset.CoreV1().ConfigMaps("a").Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return
	}
	if equality.Semantic.DeepEqual(desired, live) || // want `desired, built at defaults.go:\d+, lacks .*uid`
		equality.Semantic.DeepDerivative(desired, live) ||
		reflect.DeepEqual(desired.Data, live.Data) {
		return
	}
	_, _ = clientset.CoreV1().ConfigMaps("a").Update(ctx, desired, metav1.UpdateOptions{})
}

func Specs(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live corev1.Service
	if c.Get(ctx, key, &live) != nil {
		return
	}
	desired := service()
	if !reflect.DeepEqual(live.Spec, desired.Spec) || // want `lacks .*Protocol`
		!reflect.DeepEqual(live.Spec.Ports, desired.Spec.Ports) || // want `lacks Protocol and TargetPort`
		!reflect.DeepEqual(live.Spec.Ports, spelledOut()) ||
		!reflect.DeepEqual(live.Spec.Selector, desired.Spec.Selector) ||
		!equality.Semantic.DeepDerivative(desired.Spec, live.Spec) || // want `lacks TargetPort, .* or compare your own fields`
		!cmp.Equal(live.Spec.Ports, desired.Spec.Ports, cmpopts.IgnoreFields(corev1.ServicePort{}, "Protocol", "TargetPort")) ||
		cmp.Diff(live.Spec.Ports, desired.Spec.Ports, cmpopts.IgnoreFields(corev1.ServicePort{}, "Protocol")) != "" { // want `lacks TargetPort`
		_ = c.Update(ctx, &live)
	}
}

func OnlyLogged(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live corev1.Service
	if c.Get(ctx, key, &live) == nil {
		println(cmp.Diff(live.Spec, service().Spec))
	}
}

func DryRun(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live corev1.Service
	desired := service()
	if c.Get(ctx, key, &live) != nil || c.Update(ctx, desired, client.DryRunAll) != nil {
		return
	}
	if !reflect.DeepEqual(live.Spec, desired.Spec) {
		_ = c.Update(ctx, desired)
	}
}

func CopiedFromLive(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live appsv1.Deployment
	if c.Get(ctx, key, &live) != nil {
		return
	}
	updated := live.DeepCopy()
	updated.Spec.Template.Spec.Containers[0].Image = "a"
	if !reflect.DeepEqual(live.Spec, updated.Spec) {
		_ = c.Update(ctx, updated)
	}
}

func AssignedThenCompared(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live appsv1.Deployment
	if c.Get(ctx, key, &live) != nil {
		return
	}
	updated := live.DeepCopy()
	updated.Spec.Template.Spec.Containers = []corev1.Container{{Name: "a"}}
	if !reflect.DeepEqual(live.Spec, updated.Spec) { // want `lacks .*TerminationMessagePath`
		_ = c.Update(ctx, updated)
	}
}

func changed(current, expected *corev1.Service) bool {
	return !cmp.Equal(current.Spec, expected.Spec, cmpopts.EquateEmpty()) // want `expected.Spec.* lacks`
}

func ThroughHelpers(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live corev1.Service
	if c.Get(ctx, key, &live) != nil {
		return
	}
	if changed(&live, service()) {
		_ = c.Update(ctx, &live)
	}
	if !helper.SamePorts(&live, service()) { // want `helper.go:\d+`
		_ = c.Update(ctx, &live)
	}
}

func CustomResource(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live helper.Cache
	if c.Get(ctx, key, &live) != nil {
		return
	}
	containers := []corev1.Container{{Name: "a"}}
	if !reflect.DeepEqual(live.Spec, helper.CacheSpec{Size: 1}) || // want `lacks Policy,`
		!reflect.DeepEqual(live.Spec, helper.CacheSpec{Policy: "LRU", Sidecars: containers}) ||
		!reflect.DeepEqual(live.Spec.Sidecars, containers) {
		_ = c.Update(ctx, &live)
	}
}

func Mutate(ctx context.Context, c client.Client, image string) {
	live := &corev1.Service{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, live, func() error {
		live.Spec.Selector = map[string]string{"app": "a"}
		live.Spec.Ports = []corev1.ServicePort{{Port: 80}} // want `lacks Protocol and TargetPort`
		return nil
	})

	complete := &corev1.Service{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, complete, func() error {
		complete.Spec.Ports = spelledOut()
		return nil
	})

	deployment := &appsv1.Deployment{}
	_, _ = controllerutil.CreateOrPatch(ctx, c, deployment, func() error {
		if deployment.CreationTimestamp.IsZero() {
			deployment.Spec.Template.Spec.Containers = []corev1.Container{{Name: "a"}}
		}
		deployment.Spec.Replicas = new(int32(1))
		deployment.Spec.Template.Spec.Containers[0].Image = image
		deployment.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "a", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
		return nil
	})

	stamped := &corev1.ConfigMap{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, stamped, func() error {
		stamped.Data["seen"] = metav1.Now().String() // want `holds the current time`
		return nil
	})

	_, _ = controllerutil.CreateOrUpdate(ctx, c, live, helper.Mutate(live, service()))
}

func MutateThroughInterface(ctx context.Context, c client.Client, builder helper.Builder, object client.Object) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, object, func() error {
		return builder.Update(object) // want `Containers at deadguard/helper/helper.go:\d+ with a value that lacks TerminationMessagePath`
	})
}

func CompletedAfterwards(ctx context.Context, c client.Client) {
	live := &corev1.Service{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, live, func() error {
		live.Spec.Ports = service().Spec.Ports
		for i := range live.Spec.Ports {
			live.Spec.Ports[i].Protocol = corev1.ProtocolTCP
			live.Spec.Ports[i].TargetPort = intstr.FromInt32(80)
		}
		return nil
	})
}

func IsEmpty(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	var live corev1.Service
	return c.Get(ctx, key, &live) == nil && reflect.DeepEqual(live, corev1.Service{}) || reflect.DeepEqual(&live, &corev1.Service{})
}
