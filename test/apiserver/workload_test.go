package apiserver_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
)

// These are the facts behind what lostupdate and deadguard say of workloads and Secrets.

func TestNilReplicasBecomeOne(t *testing.T) {
	c := newClient(t)
	live := editedDeployment(t, c)
	live.Spec.Replicas = nil
	must(t, c.Update(t.Context(), live))
	if *live.Spec.Replicas != 1 {
		t.Errorf("%d replicas are stored", *live.Spec.Replicas)
	}
}

// A new generation with another template is what makes the pods roll.
func TestWhatChangesThePodTemplate(t *testing.T) {
	for name, change := range map[string]func(*appsv1.Deployment){
		"a built template after a restart": func(d *appsv1.Deployment) {
			d.Spec.Template.ObjectMeta = builtDeployment(d.Namespace).Spec.Template.ObjectMeta
		},
		"the same variables in another order": func(d *appsv1.Deployment) {
			d.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "B"}, {Name: "A"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, live := newClient(t), builtDeployment(apiserver.Namespace(t))
			live.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "2020-01-01T00:00:00Z"}
			live.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "A"}, {Name: "B"}}
			must(t, c.Create(t.Context(), live))
			before := live.DeepCopy()
			change(live)
			must(t, c.Update(t.Context(), live))
			if live.Generation == before.Generation || equality.Semantic.DeepEqual(live.Spec.Template, before.Spec.Template) {
				t.Errorf("generation %d has the template of generation %d", live.Generation, before.Generation)
			}
		})
	}
}

func TestDeepDerivativeSkipsEmptyTextsButNotZeros(t *testing.T) {
	for probe, want := range map[*corev1.Probe]bool{
		nil: true,
		{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}}: false,
	} {
		built := builtDeployment(apiserver.Namespace(t))
		built.Spec.Template.Spec.Containers[0].LivenessProbe = probe
		live := built.DeepCopy()
		must(t, newClient(t).Create(t.Context(), live))
		if got := equality.Semantic.DeepDerivative(built.Spec, live.Spec); got != want {
			t.Errorf("with the probe %v, DeepDerivative is %t", probe, got)
		}
	}
}

func TestStringDataNeverComesBack(t *testing.T) {
	c := newClient(t)
	name := metav1.ObjectMeta{Namespace: apiserver.Namespace(t), Name: "login"}
	must(t, c.Create(t.Context(), &corev1.Secret{ObjectMeta: name, StringData: map[string]string{"user": "app"}}))
	live := &corev1.Secret{ObjectMeta: name}
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(live), live))
	if live.StringData != nil || string(live.Data["user"]) != "app" {
		t.Errorf("got StringData %v and Data %q", live.StringData, live.Data)
	}
}
