package e2e

import (
	"testing"

	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	"github.com/statuskit/statuskit/test/apiserver"
)

func TestWhoeverEditsAStacksDeploymentLearnsWhyTheEditWent(t *testing.T) {
	s := newStackTest(t)
	operator := s.startOperator()
	apiserver.Must(t, s.user.Create(t.Context(), s.stack))
	s.report("web", "1.0.0", rolledOut)

	web := workload.Deployment(s.stack.Namespace, "shop-web", "", 1)
	edit := `{"metadata":{"labels":{"team":"a"}},"spec":{"replicas":3,"template":{"spec":{"containers":[{"name":"main","image":"web:debug"}]}}}}`
	apiserver.Must(t, s.user.Patch(t.Context(), web, client.RawPatch(types.StrategicMergePatchType, []byte(edit)), client.FieldOwner("kubectl-edit")))
	s.awaitEvents("Revert", "Warning EditReverted")
	s.stopOperator(operator)

	var events eventsv1.EventList
	apiserver.Must(t, s.user.List(t.Context(), &events, client.InNamespace(web.Namespace), client.MatchingFields{"regarding.name": web.Name}))
	const want = `The Stack shop manages this Deployment, and put back spec.template.spec.containers[name="main"].image (changed by kubectl-edit)`
	if len(events.Items) != 1 || events.Items[0].Note != want {
		t.Errorf("the Deployment's Events are %v, want one with the note %s", events.Items, want)
	}

	apiserver.Must(t, s.user.Get(t.Context(), client.ObjectKeyFromObject(web), web))
	if image := web.Spec.Template.Spec.Containers[0].Image; image != "web:1.0.0" || *web.Spec.Replicas != 3 || web.Labels["team"] != "a" {
		t.Errorf("got the image %s, %d replicas and the labels %v; want only the image put back", image, *web.Spec.Replicas, web.Labels)
	}
}
