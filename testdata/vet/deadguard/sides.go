// Package deadguard holds guards that cannot tell, and some that can.
package deadguard

import (
	"context"
	"reflect"
	"slices"
	"sort"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func current(pod *corev1.Pod) corev1.PodStatus { return pod.Status }

func PointerAndValue(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.Status.DeepCopy()
	pod.Status.Message = "ready"
	if !reflect.DeepEqual(before, pod.Status) { // want `before is a pointer and pod.Status is a value`
		_ = c.Status().Update(ctx, pod)
	}
	if !equality.Semantic.DeepEqual(pod.Status, before) { // want `before is a pointer`
		_ = c.Status().Update(ctx, pod)
	}
	if !reflect.DeepEqual(*before, &pod.Status) || // want `is a pointer`
		!reflect.DeepEqual(&pod.Status, current(pod)) || // want `is a pointer`
		!reflect.DeepEqual(before, current(pod)) || // want `is a pointer`
		!reflect.DeepEqual(before.Conditions, pod.Status) { // want `has type \[\]v1.PodCondition`
		_ = c.Status().Update(ctx, pod)
	}
	if !reflect.DeepEqual(*before, pod.Status) || !reflect.DeepEqual(before, &pod.Status) {
		_ = c.Status().Update(ctx, pod)
	}
}

func Alias(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod
	pod.Status.Message = "ready"
	if !reflect.DeepEqual(before.Status, pod.Status) { // want `are the same value`
		_ = c.Status().Update(ctx, pod)
	}
}

func PointerAlias(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := &pod.Status
	pod.Status.Message = "ready"
	if !reflect.DeepEqual(*before, pod.Status) { // want `are the same value`
		_ = c.Status().Update(ctx, pod)
	}
}

func MapAlias(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.Labels
	pod.Labels["ready"] = "true"
	if !reflect.DeepEqual(before, pod.Labels) { // want `share`
		_ = c.Update(ctx, pod)
	}
}

func ShallowCopy(ctx context.Context, c client.Client, service *corev1.Service) {
	before := service.Status
	meta.SetStatusCondition(&service.Status.Conditions, metav1.Condition{Type: "Ready"})
	if !reflect.DeepEqual(before, service.Status) { // want `share`
		_ = c.Status().Update(ctx, service)
	}
}

func ShallowCopyIsEnough(ctx context.Context, c client.Client, pod *corev1.Pod, ours map[string]string) {
	before, labels := pod.Status, pod.Labels
	pod.Status.Message = "ready"
	pod.Labels = ours
	if !reflect.DeepEqual(before, pod.Status) || !reflect.DeepEqual(labels, pod.Labels) {
		_ = c.Update(ctx, pod)
	}
}

func LateSnapshot(ctx context.Context, c client.Client, pod *corev1.Pod) {
	pod.Status.Message = "ready"
	before := pod.DeepCopy()
	if !reflect.DeepEqual(before.Status, pod.Status) { // want `after the change at sides.go:\d+`
		_ = c.Status().Update(ctx, pod)
	}
}

func DeferredTest(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.DeepCopy()
	defer func() {
		if !reflect.DeepEqual(before.Status, pod.Status) {
			_ = c.Status().Update(ctx, pod)
		}
	}()
	pod.Status.Message = "ready"
}

func ChangedOutOfView(ctx context.Context, c client.Client, pod *corev1.Pod, change func(*corev1.Pod)) {
	pod.Status.Message = "ready"
	before := pod.DeepCopy()
	change(pod)
	if !reflect.DeepEqual(before.Status, pod.Status) { // strict `after the change`
		_ = c.Status().Update(ctx, pod)
	}
}

func ready() []metav1.Condition {
	return []metav1.Condition{{Type: "Ready", LastTransitionTime: metav1.Now()}}
}

func Clock(ctx context.Context, c client.Client, service *corev1.Service) {
	if conditions := ready(); !reflect.DeepEqual(conditions, service.Status.Conditions) { // want `holds the current time`
		service.Status.Conditions = conditions
		_ = c.Status().Update(ctx, service)
	}
}

func StampedBefore(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.Status.DeepCopy()
	pod.Status.StartTime = new(metav1.Now())
	if !reflect.DeepEqual(before, &pod.Status) { // want `holds the current time`
		_ = c.Status().Update(ctx, pod)
	}
}

func StampedOnce(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.Status.DeepCopy()
	if pod.Status.StartTime == nil {
		pod.Status.StartTime = new(metav1.Now())
	}
	if !reflect.DeepEqual(before, &pod.Status) {
		pod.Status.StartTime = new(metav1.Now())
		_ = c.Status().Update(ctx, pod)
	}
}

func TimeKept(ctx context.Context, c client.Client, service *corev1.Service) {
	before := service.Status.DeepCopy()
	meta.SetStatusCondition(&service.Status.Conditions, metav1.Condition{Type: "Ready", LastTransitionTime: metav1.Now()})
	if !reflect.DeepEqual(before, &service.Status) {
		_ = c.Status().Update(ctx, service)
	}
}

func MapOrder(ctx context.Context, c client.Client, service *corev1.Service, addresses map[string]bool) {
	var unsorted, sorted, alsoSorted []string
	for address := range addresses {
		unsorted = append(unsorted, address) // want `map order`
		sorted = append(sorted, address)
		alsoSorted = append(alsoSorted, address)
	}
	sort.Strings(sorted)
	slices.Sort(alsoSorted)
	live := service.Spec.ExternalIPs
	if !slices.Equal(live, unsorted) || !slices.Equal(live, sorted) || !reflect.DeepEqual(live, alsoSorted) {
		_ = c.Update(ctx, service)
	}
}

func Environment(values map[string]string) corev1.Container {
	var env []corev1.EnvVar
	for name, value := range values {
		env = append(env, corev1.EnvVar{Name: name, Value: value}) // want `map order, so the pod template changes`
	}
	return corev1.Container{Env: env}
}

func EarlySnapshot(ctx context.Context, c client.Client, key client.ObjectKey) {
	pod := &corev1.Pod{}
	before := pod.DeepCopy()
	if c.Get(ctx, key, pod) != nil {
		return
	}
	pod.Status.Message = "ready"
	if !reflect.DeepEqual(before.Status, pod.Status) { // want `before the object is read`
		_ = c.Status().Update(ctx, pod)
	}
}

func Addresses(ctx context.Context, c client.Client, live, desired *corev1.Pod) {
	if live.Spec.Priority != desired.Spec.Priority { // want `are pointers`
		_ = c.Update(ctx, live)
	}
	if live.Spec.HostUsers != desired.Spec.HostUsers && *live.Spec.HostUsers != *desired.Spec.HostUsers {
		_ = c.Update(ctx, live)
	}
}

func replace(status *corev1.PodStatus, condition corev1.PodCondition) {
	for i := range status.Conditions {
		if status.Conditions[i].Type == condition.Type {
			status.Conditions[i] = condition
			return
		}
	}
	status.Conditions = append(status.Conditions, condition)
}

func replaceIfFlipped(status *corev1.PodStatus, condition corev1.PodCondition) {
	for i, old := range status.Conditions {
		if old.Type == condition.Type && old.Status != condition.Status {
			status.Conditions[i] = condition
		}
	}
}

func replaceKeepingTime(status *corev1.PodStatus, condition corev1.PodCondition) {
	for i, old := range status.Conditions {
		if old.Type == condition.Type {
			if old.Status == condition.Status {
				condition.LastProbeTime = old.LastProbeTime
			}
			status.Conditions[i] = condition
		}
	}
}

func StampedEntry(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.DeepCopy()
	replace(&pod.Status, corev1.PodCondition{Type: corev1.PodReady, LastProbeTime: metav1.Now()})
	if !reflect.DeepEqual(before.Status, pod.Status) { // want `holds the current time`
		_ = c.Status().Update(ctx, pod)
	}
}

func SteadyEntry(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod.DeepCopy()
	replaceIfFlipped(&pod.Status, corev1.PodCondition{Type: corev1.PodReady, LastProbeTime: metav1.Now()})
	replaceKeepingTime(&pod.Status, corev1.PodCondition{Type: corev1.PodReady, LastProbeTime: metav1.Now()})
	if !reflect.DeepEqual(before.Status, pod.Status) {
		_ = c.Status().Update(ctx, pod)
	}
}

func JoinedInMapOrder(ctx context.Context, c client.Client, pod *corev1.Pod, failed map[string]bool) {
	var names []string
	for name := range failed {
		names = append(names, name) // want `map order`
	}
	if message := "failed: " + strings.Join(names, ", "); pod.Status.Message != message {
		pod.Status.Message = message
		_ = c.Status().Update(ctx, pod)
	}
}

func DeferredSnapshot(ctx context.Context, c client.Client, pod *corev1.Pod) {
	defer func() {
		before := pod.DeepCopy()
		if !reflect.DeepEqual(before.Status, pod.Status) { // want `after the change`
			_ = c.Status().Update(ctx, pod)
		}
	}()
	pod.Status.Message = "ready"
}

func CapturedAlias(ctx context.Context, c client.Client, pod *corev1.Pod) {
	defer func() { _ = pod.Name }()
	before := pod
	pod.Status.Message = "ready"
	if !reflect.DeepEqual(before.Status, pod.Status) { // want "same"
		_ = c.Status().Update(ctx, pod)
	}
}
