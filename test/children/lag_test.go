package children

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 6: a lagging cache neither hides a write nor causes an error.

var configMapB = with(configMap, `{data: {a: "2"}}`)

func TestABAEndsAtA(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(configMap, "Created")
		r.freeze(configMap)
		wantEqual(t, "the requests for B", r.apply(configMapB, "Updated"), "apply")
		r.idle(configMapB)
		wantEqual(t, "the requests for A", r.apply(configMap, "Updated"), "apply")
		r.idle(configMap)
		r.stored(configMap, "data.a", "1")
	})
}

func TestABAEndsAtAWhenTheAnswerToBIsLost(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(configMap, "Created")
		r.freeze(configMap)
		r.loseAnswer = true
		_, err := r.try(configMapB)
		wantError(t, err, errLost.Error())
		r.apply(configMap, "Updated")
		r.stored(configMap, "data.a", "1")
	})
}

func TestAChildThatTheCacheHasNeverShown(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.cache.hold(nil)
		r.apply(configMap, "Created")
		if requests := r.apply(configMap, "Unchanged"); requests != "get" {
			t.Errorf("got the requests %q, want one read", requests)
		}
		r.apply(configMapB, "Updated")
		r.remove(configMap)
		r.apply(configMapB, "Created")

		r.restart()
		r.cache.hold(nil)
		r.apply(configMapB, "Unchanged")
		r.apply(configMap, "Updated")
		r.delete(configMap, "Deleted")
		wantEqual(t, "the child", r.live(configMap), nil)
	})
}

func TestTheCacheShowsAChildThatIsGone(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(configMap, "Created")
		r.edit(configMap, `{metadata: {labels: {theirs: x}}}`)
		r.freeze(configMap)
		r.delete(configMap, "Deleted")
		wantEqual(t, "the requests of a second Delete", r.delete(configMap, "Unchanged"), "")
		r.apply(configMap, "Created")
		if requests := r.apply(configMap, "Unchanged"); requests != "" && requests != "get" {
			t.Errorf("a child that the cache has never shown took the requests %s", requests)
		}

		r.freeze(configMap)
		r.remove(configMap)
		r.apply(configMapB, "Created")
		r.stored(configMap, "data.a", "2", "metadata.labels", "")
	})
}

func TestOthersEditsCauseNoConflict(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		full := with(deployment, inApp(`image: a, env: [{name: A}, {name: B}]`))
		r.createAs("old", full)
		r.apply(full, "Updated")
		r.freeze(full)
		// The entry to drop is no longer where the cache has it.
		r.edit(full, inPod(`containers: [{name: sidecar, image: s, env: [{name: X}]}, {name: app}]`))
		r.apply(with(deployment, inApp(`image: a, env: [{name: A}]`)), "Updated")
		r.stored(full, "pod.containers[*].env[*].name", "X A")
	})
}

func TestAConflictOnlyAfterFiveLostRaces(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		edits := 0
		interfere := func() {
			edits++
			r.edit(configMap, fmt.Sprintf(`{data: {theirs: "%d"}}`, edits))
		}
		r.apply(configMap, "Created")
		r.freeze(configMap)
		interfere() // a stale cache is no race
		r.race("apply", 5, interfere)
		r.apply(configMapB, "Updated")

		r.race("apply", 100, interfere)
		if _, err := r.try(configMap); !apierrors.IsConflict(err) {
			t.Errorf("got the error %v, want a conflict", err)
		}
		r.before = nil
		r.apply(configMap, "Updated")
	})
}

func TestARaceToCreateCausesNoError(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.race("apply", 1, func() { r.createAs(manager, configMapB) })
		r.apply(configMap, "Updated")
		r.stored(configMap, "data.a", "1")
	})
}

func TestAChildThatIsBeingDeleted(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		held := with(configMap, `{metadata: {finalizers: [example.com/ours]}}`)
		r.apply(held, "Created")
		r.delete(held, "Deleted")
		r.idle(held)
		r.freeze(held)
		r.apply(configMap, "Updated") // the last finalizer goes, and so does the child
		wantEqual(t, "the child", r.live(held), nil)
		r.apply(configMap, "Created")
	})
}

// After a restore of etcd, the older version is the true one.
func TestAnAnswerHidesOlderReadsForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, wire: &wire{}, namespace: "default", writer: children.NewWriter(manager)}
		restore := func() {
			r.client = fake.NewClientBuilder().WithObjects(r.place(with(configMap, `{metadata: {uid: u}}`))).Build()
		}
		restore()
		r.apply(configMapB, "Updated")
		restore()
		r.apply(configMapB, "Unchanged")
		time.Sleep(61 * time.Second)
		r.apply(configMapB, "Updated")
	})
}
