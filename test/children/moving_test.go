package children

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Promise 8: moving over restarts nothing.

// content is all of an object but its metadata.
func content(obj *unstructured.Unstructured) string {
	obj = obj.DeepCopy()
	delete(obj.Object, "metadata")
	return string(get(obj.MarshalJSON()))
}

func TestTheFirstApplyChangesOnlyMetadata(t *testing.T) {
	eachKind(t, func(t *testing.T, r *rig, k kind) {
		r.createAs("old", k.child)
		before := content(r.live(k.child))
		r.apply(k.child, "Updated")
		wantEqual(t, "the content", content(r.live(k.child)), before)
		r.settled(k.child)
	})
}

func TestMovingOverUnderAWebhook(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(statefulSet, inPod(busyPod))
		r.webhook(child, mirror)
		r.createAs("old", child)
		r.apply(child, "Updated")
		r.stored(child, "metadata.generation", "1")
		r.idle(child)
	})
}

func TestMovingOverRepairsDrift(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.createAs("old", statefulSet)
		r.edit(statefulSet, inApp(`image: theirs, workingDir: /w`))
		r.apply(statefulSet, "Updated; "+appPath+".image by someone")
		r.stored(statefulSet, "app.image", "app:1", "app.workingDir", "/w")
	})
}

func TestMovingOverWithANewValueBlamesNobody(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.createAs("old", statefulSet)
		r.apply(with(statefulSet, inApp(`image: "app:2"`)), "Updated")
		r.stored(statefulSet, "app.image", "app:2")
	})
}

func TestMovingOverAChildWithNoManagedFields(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(statefulSet, inPod(busyPod))
		r.createAs("old", child)
		r.edit(child, `[{op: replace, path: /metadata/managedFields, value: [{}]}]`)
		r.apply(child, "Updated")
		r.stored(child, "metadata.generation", "1")
		r.apply(statefulSet, "Updated")
		r.stored(child, "pod.volumes", "", "app.env", "")
	})
}
