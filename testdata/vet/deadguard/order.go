package deadguard

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/vet/api"
	"example.com/vet/deadguard/settings"
)

func FromAnotherPackage(d *appsv1.Deployment, w *api.Widget) {
	settings.Run(d, settings.Flags(w.Spec.Selector)) // want `the result of Flags \(deadguard/settings/settings.go:\d+\) is filled in map order, so the pod template changes`
}

func SortedInAnotherPackage(d *appsv1.Deployment, w *api.Widget) {
	settings.Run(d, settings.Ordered(settings.Flags(w.Spec.Selector)))
}

func ByIndex(d *appsv1.Deployment, w *api.Widget) {
	names, i := make([]string, len(w.Spec.Selector)), 0
	for name := range w.Spec.Selector {
		names[i] = name // want "the pods roll"
		i++
	}
	var volumes []corev1.Volume
	for _, name := range names {
		volumes = append(volumes, corev1.Volume{Name: name})
	}
	d.Spec.Template.Spec.Volumes = volumes
}

func AsText(w *api.Widget) {
	waiting := ""
	for name := range w.Spec.Selector {
		waiting += name // want "so the status changes on most passes"
	}
	w.Status.Phase = waiting
}

func ForAJob(w *api.Widget) *batchv1.Job {
	args := slices.Collect(maps.Keys(w.Spec.Selector)) // strict "an object that holds it"
	return &batchv1.Job{Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Args: args}}}}}}
}

func AddsWhatIsMissing(d *appsv1.Deployment, wanted map[string]corev1.Volume, present map[string]bool) {
	for name, volume := range wanted {
		if !present[name] {
			d.Spec.Template.Spec.Volumes = append(d.Spec.Template.Spec.Volumes, volume) // strict "map order"
		}
	}
}
