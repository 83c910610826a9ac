package deadguard

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func AsChecksum(d *appsv1.Deployment, w *api.Widget) {
	sum := sha256.New()
	for name, value := range w.Spec.Selector {
		sum.Write([]byte(name)) // want "the buffer is filled in map order, so the pod template changes"
		sum.Write([]byte(value))
	}
	d.Spec.Template.Annotations["checksum"] = hex.EncodeToString(sum.Sum(nil))
}

func render(w *api.Widget) string {
	var text strings.Builder
	for name, value := range w.Spec.Selector {
		fmt.Fprintf(&text, "%s = %s\n", name, value) // want "the pods roll"
	}
	return text.String()
}

func AsChecksumOfText(d *appsv1.Deployment, w *api.Widget) {
	sum := sha256.Sum256([]byte(render(w)))
	d.Spec.Template.Annotations = map[string]string{"checksum": hex.EncodeToString(sum[:])}
}

func ChecksumInOrder(d *appsv1.Deployment, w *api.Widget) {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(w.Spec.Selector)) {
		sum.Write([]byte(name))
	}
	d.Spec.Template.Annotations["checksum"] = hex.EncodeToString(sum.Sum(nil))
}

func ChecksumForEach(d *appsv1.Deployment, w *api.Widget) {
	for name, value := range w.Spec.Selector {
		sum := sha256.New()
		sum.Write([]byte(value))
		d.Spec.Template.Annotations[name] = hex.EncodeToString(sum.Sum(nil))
	}
}

func SummedIntoAnArray(d *appsv1.Deployment, w *api.Widget) {
	hash := sha256.New()
	for name := range w.Spec.Selector {
		hash.Write([]byte(name)) // want "the pods roll"
	}
	var digest [sha256.Size]byte
	hash.Sum(digest[:0])
	d.Spec.Template.Annotations = map[string]string{"example.com/checksum": hex.EncodeToString(digest[:])}
}

func RemovedInMapOrder(d *appsv1.Deployment, w *api.Widget) {
	volumes := d.Spec.Template.Spec.Volumes
	for name := range w.Spec.Selector {
		if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == name }); i >= 0 {
			volumes = append(volumes[:i], volumes[i+1:]...)
		}
	}
	d.Spec.Template.Spec.Volumes = volumes
}

func SpreadByLabels(d *appsv1.Deployment, w *api.Widget) {
	var terms []metav1.LabelSelectorRequirement
	for key := range w.Spec.Selector {
		terms = append(terms, metav1.LabelSelectorRequirement{Key: key}) // want "the pods roll"
	}
	d.Spec.Template.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
		{LabelSelector: &metav1.LabelSelector{MatchExpressions: terms}},
	}
}

func withVariable(env []corev1.EnvVar, name, value string) []corev1.EnvVar {
	if i := slices.IndexFunc(env, func(v corev1.EnvVar) bool { return v.Name == name }); i >= 0 {
		env[i].Value = value
		return env
	}
	return append(env, corev1.EnvVar{Name: name, Value: value})
}

func AddedByAHelper(d *appsv1.Deployment, w *api.Widget) {
	var env []corev1.EnvVar
	for name, value := range w.Spec.Selector {
		env = withVariable(env, name, value) // want "the pods roll"
	}
	d.Spec.Template.Spec.Containers[0].Env = env
}

// Once the list has every variable, its order stays.
func CompletedByAHelper(d *appsv1.Deployment, w *api.Widget) {
	c := &d.Spec.Template.Spec.Containers[0]
	for name, value := range w.Spec.Selector {
		c.Env = withVariable(c.Env, name, value) // strict "map order"
	}
}

func addFlag(c *corev1.Container, name string) { c.Args = append(c.Args, "--"+name) }

func AddedInPlace(d *appsv1.Deployment, w *api.Widget) {
	for name := range w.Spec.Selector {
		addFlag(&d.Spec.Template.Spec.Containers[0], name) // want "the pods roll"
	}
}

func AddedToEachOfAMap(workloads map[string]*appsv1.Deployment) {
	for name, d := range workloads {
		addFlag(&d.Spec.Template.Spec.Containers[0], name)
	}
}
