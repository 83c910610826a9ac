package apiserver_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/statuskit/statuskit/test/apiserver"
)

// These are the facts behind the unlockedpatch and observedgeneration rules, and loststatus on patches.

const ourFinalizer, theirFinalizer = "example.com/ours", "example.com/theirs"

// staleWithFinalizer returns a copy from before another party added its finalizer, and that copy with ours.
func staleWithFinalizer(t *testing.T, thing resource) (base, changed *unstructured.Unstructured) {
	base, changed, live := thing.get(), thing.get(), thing.get()
	controllerutil.AddFinalizer(live, theirFinalizer)
	must(t, thing.client.Update(t.Context(), live))
	controllerutil.AddFinalizer(changed, ourFinalizer)
	return base, changed
}

func TestUnlockedMergePatchDropsOthersFinalizer(t *testing.T) {
	thing := newThing(t)
	base, changed := staleWithFinalizer(t, thing)
	must(t, thing.client.Patch(t.Context(), changed, client.MergeFrom(base)))
	if got := thing.get().GetFinalizers(); !slices.Equal(got, []string{ourFinalizer}) {
		t.Errorf("stored finalizers are %v", got)
	}
}

func TestLockedMergePatchConflicts(t *testing.T) {
	thing := newThing(t)
	base, changed := staleWithFinalizer(t, thing)
	err := thing.client.Patch(t.Context(), changed, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{}))
	wantRefusal(t, err, http.StatusConflict, "has been modified")

	base.SetResourceVersion("")
	wantRefusal(t, thing.client.Patch(t.Context(), changed, client.MergeFrom(base)), http.StatusConflict, "has been modified")
}

func TestUnlockedMergePatchOfADeletedObjectIsRefused(t *testing.T) {
	thing := newThing(t)
	base := thing.get()
	base.SetFinalizers([]string{ourFinalizer, theirFinalizer})
	must(t, thing.client.Update(t.Context(), base))
	must(t, thing.client.Delete(t.Context(), thing.blank()))
	without := func(finalizer string) error {
		changed := base.DeepCopy()
		controllerutil.RemoveFinalizer(changed, finalizer)
		return thing.client.Patch(t.Context(), changed, client.MergeFrom(base))
	}
	must(t, without(theirFinalizer))
	wantRefusal(t, without(ourFinalizer), http.StatusUnprocessableEntity, "no new finalizers")
}

func TestUnlockedMergePatchDropsOthersCondition(t *testing.T) {
	thing := newThing(t)
	base := thing.get()
	must(t, thing.updateStatus("them", conditions(condition("Theirs", "True"))))
	ours := conditions(condition("Ours", "True"))
	must(t, thing.client.Status().Patch(t.Context(), with(base.DeepCopy(), "status", ours), client.MergeFrom(base)))
	thing.want("status", ours)
}

func TestStrategicMergePatchKeepsOthersFinalizer(t *testing.T) {
	c := newClient(t)
	live := builtDeployment(apiserver.Namespace(t))
	must(t, c.Create(t.Context(), live))
	base, changed := live.DeepCopy(), live.DeepCopy()
	controllerutil.AddFinalizer(live, theirFinalizer)
	must(t, c.Update(t.Context(), live))
	controllerutil.AddFinalizer(changed, ourFinalizer)
	must(t, c.Patch(t.Context(), changed, client.StrategicMergeFrom(base)))
	if len(changed.Finalizers) != 2 {
		t.Errorf("stored finalizers are %v", changed.Finalizers)
	}
}

func TestStrategicMergePatchDropsOthersTaint(t *testing.T) {
	c := newClient(t)
	live := &corev1.Node{ObjectMeta: metav1.ObjectMeta{GenerateName: "node-"}}
	must(t, c.Create(t.Context(), live))
	base, changed := live.DeepCopy(), live.DeepCopy()
	theirs := corev1.Taint{Key: "example.com/theirs", Effect: corev1.TaintEffectNoSchedule}
	live.Spec.Taints = append(live.Spec.Taints, theirs)
	must(t, c.Update(t.Context(), live))
	changed.Spec.Taints = append(changed.Spec.Taints, corev1.Taint{Key: "example.com/ours", Effect: corev1.TaintEffectNoSchedule})
	must(t, c.Patch(t.Context(), changed, client.StrategicMergeFrom(base)))
	if slices.Contains(changed.Spec.Taints, theirs) {
		t.Errorf("stored taints are %v", changed.Spec.Taints)
	}
}

func TestRawMergePatchIsLockedByItsResourceVersion(t *testing.T) {
	thing := newThing(t)
	base, _ := staleWithFinalizer(t, thing)
	data := fmt.Appendf(nil, `{"metadata":{"finalizers":[%q],"resourceVersion":%q}}`, ourFinalizer, base.GetResourceVersion())
	wantRefusal(t, thing.client.Patch(t.Context(), base, client.RawPatch(types.MergePatchType, data)), http.StatusConflict, "has been modified")
}

func TestTheServerLeavesObservedGenerationToTheController(t *testing.T) {
	thing := newThing(t)
	must(t, thing.updateStatus("us", `{"phase":"Ready"}`))
	thing.want("status", `{"phase":"Ready"}`)

	must(t, thing.updateStatus("us", `{"observedGeneration":1}`))
	must(t, thing.client.Update(t.Context(), with(thing.get(), "spec", `{"size":2}`)))
	thing.want("status", `{"observedGeneration":1}`)
	if generation := thing.get().GetGeneration(); generation != 2 {
		t.Errorf("the generation is %d, want 2", generation)
	}
}

func TestMergePatchLeavesOutWhatItsBaseHas(t *testing.T) {
	thing := newThing(t)
	changed := with(thing.get(), "spec", `{"size":1}`)
	version := thing.version()
	must(t, thing.client.Patch(t.Context(), changed, client.MergeFrom(changed)))
	if thing.version() != version {
		t.Error("the patch stored something")
	}
}
