package apiserver_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
)

// These are the facts behind the loststatus rule.

func TestPlainWritesStoreStatusOnlyWithoutTheSubresource(t *testing.T) {
	const status = `{"phase":"Running"}`
	writes := map[string]func(resource) error{
		"Create": func(r resource) error {
			must(r.t, r.client.Delete(r.t.Context(), r.blank()))
			return r.client.Create(r.t.Context(), with(r.blank(), "status", status))
		},
		"Update": func(r resource) error { return r.client.Update(r.t.Context(), with(r.get(), "status", status)) },
		"Patch": func(r resource) error {
			return r.client.Patch(r.t.Context(), r.blank(), client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`)))
		},
	}
	for kind, stored := range map[string]string{"Thing": "null", "Plain": status} {
		for verb, write := range writes {
			t.Run(kind+"/"+verb, func(t *testing.T) {
				r := named(t, kind)
				must(t, r.client.Create(t.Context(), r.blank()))
				must(t, write(r))
				r.want("status", stored)
			})
		}
	}
}

func TestPlainWritesDropTheStatusOfABuiltInKind(t *testing.T) {
	c, deployment := newClient(t), builtDeployment(apiserver.Namespace(t))
	deployment.Status.Replicas = 7
	must(t, c.Create(t.Context(), deployment))
	if deployment.Status.Replicas != 0 {
		t.Error("Create stored the status")
	}
	deployment.Status.Replicas = 7
	must(t, c.Update(t.Context(), deployment))
	if deployment.Status.Replicas != 0 {
		t.Error("Update stored the status")
	}
}

func TestStatusWritesDropACustomResourcesSpecAndMetadata(t *testing.T) {
	thing := newThing(t)
	obj := with(with(thing.get(), "spec", `{"size":3}`), "status", `{"phase":"Running"}`)
	obj.SetLabels(map[string]string{"a": "b"})
	obj.SetAnnotations(map[string]string{"a": "b"})
	obj.SetFinalizers([]string{"example.com/hold"})
	must(t, thing.client.Status().Update(t.Context(), obj))

	thing.want("status", `{"phase":"Running"}`)
	thing.want("spec", "null")
	if stored := thing.get(); len(stored.GetLabels())+len(stored.GetAnnotations())+len(stored.GetFinalizers()) > 0 {
		t.Errorf("metadata was stored: %v", stored.Object["metadata"])
	}
}

// This is why the rule speaks of metadata only for custom resources.
func TestStatusWritesKeepADeploymentsAnnotations(t *testing.T) {
	c, deployment := newClient(t), builtDeployment(apiserver.Namespace(t))
	must(t, c.Create(t.Context(), deployment))
	deployment.Annotations = map[string]string{"a": "b"}
	must(t, c.Status().Update(t.Context(), deployment))
	if deployment.Annotations["a"] != "b" {
		t.Error("the annotation was dropped")
	}
}

func TestAResponseWipesPendingChanges(t *testing.T) {
	c, deployment := newClient(t), builtDeployment(apiserver.Namespace(t))
	must(t, c.Create(t.Context(), deployment))

	deployment.Status.Replicas = 7
	must(t, c.Patch(t.Context(), deployment, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`))))
	if deployment.Status.Replicas != 0 {
		t.Error("the pending status survived Patch")
	}

	deployment.Spec.Paused = true
	must(t, c.Status().Update(t.Context(), deployment))
	if deployment.Spec.Paused {
		t.Error("the pending spec survived Status().Update")
	}
}

func builtDeployment(namespace string) *appsv1.Deployment {
	labels := map[string]string{"app": "subject"}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "subject"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "subject:1"}}},
			},
		},
	}
}
