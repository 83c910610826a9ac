package children

import (
	"testing"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 7: never someone else's object.

// leavesAlone expects Apply and Delete to refuse the ConfigMap.
func (r *rig) leavesAlone(cause string, opts ...children.ApplyOption) {
	r.t.Helper()
	before := r.live(configMap).GetResourceVersion()
	_, applyErr := r.try(configMapB, opts...)
	_, deleteErr := r.tryDelete(configMap)
	for _, err := range []error{applyErr, deleteErr} {
		wantEqual(r.t, "IsNotOwned", children.IsNotOwned(err), true)
		wantError(r.t, err, "ConfigMap "+r.namespace+"/child", cause)
	}
	r.stored(configMap, "metadata.resourceVersion", before)
}

func TestTheOwnerBecomesTheController(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(configMap, "Created")
		r.stored(configMap, "metadata.ownerReferences",
			`[{"apiVersion":"v1","blockOwnerDeletion":true,"controller":true,"kind":"ConfigMap","name":"owner","uid":"`+string(r.owner.GetUID())+`"}]`)

		// Old builders set the reference themselves.
		r.settled(with(configMap, `{metadata: {ownerReferences: `+show(r.live(configMap), "metadata.ownerReferences")+`}}`))
	})
}

func TestAnotherControllersObjectIsLeftAlone(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(configMap, "Created")
		r.owner = r.newOwner() // only its UID differs
		r.leavesAlone("its controller is ConfigMap owner", children.Adopt(), children.Recreate())

		r.restart()
		r.cache.hold(nil)
		_, err := r.try(configMapB)
		wantEqual(t, "IsNotOwned, past the cache", children.IsNotOwned(err), true)
		r.stored(configMap, "data.a", "1")
	})
}

func TestAnOrphanIsTakenOnlyWithAdopt(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		must(t, admin().Create(ctx, r.place(with(configMap, `{data: {theirs: x}}`)), someone))
		r.leavesAlone("Adopt")
		r.apply(configMapB, "Updated; data.a by someone", children.Adopt())
		r.stored(configMap, "metadata.ownerReferences[0].name", "owner", "data", `{"a":"2","theirs":"x"}`)
		r.settled(configMapB)

		r.edit(configMap, `{metadata: {ownerReferences: null}}`)
		r.leavesAlone("Adopt")
	})
}

func TestTheCacheIsNotBelievedAboutOwners(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, takeOver := range []func(){
			func() { r.edit(configMap, `[{op: replace, path: /metadata/ownerReferences/0/uid, value: another}]`) },
			func() {
				r.remove(configMap)
				must(t, admin().Create(ctx, r.place(configMap)))
			},
		} {
			r.apply(configMap, "Created")
			ours := r.live(configMap)
			takeOver()
			for _, write := range []func() (children.Result, error){
				func() (children.Result, error) { return r.try(configMapB) },
				func() (children.Result, error) { return r.tryDelete(configMap) },
			} {
				r.restart()
				r.cache.hold(ours)
				_, err := write()
				wantEqual(t, "IsNotOwned", children.IsNotOwned(err), true)
				r.stored(configMap, "data.a", "1")
			}

			r.freeze(configMap)
			r.remove(configMap)
			r.apply(configMap, "Created")
			r.remove(configMap)
			r.restart()
		}
	})
}

func TestDelete(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		wantEqual(t, "the requests for an absent child", r.delete(job, "Unchanged"), "")
		r.apply(job, "Created")
		wantEqual(t, "the requests", r.delete(job, "Deleted"), "delete")
		// By default a Job orphans its pods, and a finalizer would hold it here.
		wantEqual(t, "the Job", r.live(job), nil)
		if requests := r.delete(job, "Unchanged"); !r.quiet { // the quiet client doubts that a new object is absent
			wantEqual(t, "the requests of a second Delete", requests, "")
		}

		r.apply(configMap, "Created")
		r.freeze(configMap)
		r.edit(configMap, `{metadata: {finalizers: [example.com/theirs]}}`)
		r.delete(configMap, "Deleted")
		r.cache.catchUp()
		wantEqual(t, "the requests while a finalizer holds it", r.delete(configMap, "Unchanged"), "")

		r.apply(secret, "Created")
		r.freeze(secret)
		r.remove(secret)
		r.delete(secret, "Unchanged")
	})
}

func TestAnOwnerInAnotherNamespaceIsAnError(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.owner.SetNamespace("elsewhere")
		_, err := r.try(configMap)
		wantError(t, err, "is in the namespace elsewhere")
		wantEqual(t, "the requests", r.take(), "")
	})
}

func TestWithoutAnOwner(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		owner := r.owner
		r.owner = nil
		r.createAs("old", configMap)
		r.apply(configMap, "Updated")
		r.apply(configMapB, "Updated")
		r.stored(configMap, "metadata.ownerReferences", "")
		r.settled(configMapB)
		r.delete(configMap, "Deleted")

		r.owner = owner
		r.apply(configMap, "Created")
		r.owner = nil
		r.leavesAlone(string(owner.GetUID()))
	})
}
