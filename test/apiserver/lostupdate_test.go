package apiserver_test

import (
	"maps"
	"net/http"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
)

// These are the facts behind the lostupdate, cachedstatus and staleretry rules.

// editedDeployment returns a stored Deployment that others have added to.
func editedDeployment(t *testing.T, c client.Client) *appsv1.Deployment {
	live := builtDeployment(apiserver.Namespace(t))
	live.Annotations = map[string]string{"example.com/theirs": "kept"}
	live.Finalizers = []string{"example.com/hold"}
	live.Spec.Replicas = new(int32(5))
	must(t, c.Create(t.Context(), live))
	return live
}

func TestUpdateOfABuiltObjectErasesOthersWork(t *testing.T) {
	for name, copyVersion := range map[string]bool{"no resourceVersion": false, "live resourceVersion": true} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			live := editedDeployment(t, c)
			built := builtDeployment(live.Namespace)
			if copyVersion {
				built.ResourceVersion = live.ResourceVersion
			}
			must(t, c.Update(t.Context(), built))
			if len(built.Annotations) > 0 || len(built.Finalizers) > 0 || *built.Spec.Replicas != 1 {
				t.Errorf("kept annotations %v, finalizers %v, %d replicas", built.Annotations, built.Finalizers, *built.Spec.Replicas)
			}
		})
	}
}

func TestUpdateWithAReplacedMapErasesOthersKeys(t *testing.T) {
	c := newClient(t)
	live := editedDeployment(t, c)
	ours := map[string]string{"example.com/ours": "set"}
	live.Annotations = maps.Clone(ours)
	must(t, c.Update(t.Context(), live))
	if !maps.Equal(live.Annotations, ours) {
		t.Errorf("stored annotations are %v", live.Annotations)
	}
}

func TestUpdateOfACustomResourceNeedsAResourceVersion(t *testing.T) {
	thing := newThing(t)
	wantRefusal(t, thing.client.Update(t.Context(), thing.blank()), http.StatusUnprocessableEntity, "resourceVersion")
}

func TestStatusUpdateOfAStaleCopyConflictsEveryTime(t *testing.T) {
	thing := newThing(t)
	stale := with(thing.get(), "status", `{"count":1}`)
	must(t, thing.client.Update(t.Context(), with(thing.get(), "spec", `{"size":1}`)))
	for range 2 {
		wantRefusal(t, thing.client.Status().Update(t.Context(), stale), http.StatusConflict, "has been modified")
	}
}
