package writer

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// These tests are about what a status holds and the Writer cannot see.

// addNewerFields gives a CRD's status, and its conditions, a field that the Go types lack.
func (r *rig) addNewerFields(resource string) {
	r.alterCRD(resource, `{"op":"add","path":"%[1]s/properties/newer","value":{"type":"string"}},
		{"op":"add","path":"%[1]s/properties/conditions/items/properties/newer","value":{"type":"string"}}`, statusSchema)
}

const theirCondition = `{"lastTransitionTime":"2020-01-02T03:04:05Z","message":"","newer":"kept","reason":"Tested","status":"True","type":"Theirs"}`

func TestOwnsKeepsWhatItCannotSee(t *testing.T) {
	onBothKinds(t, func(t *testing.T, r *rig, k kind) {
		r.addNewerFields(k.resource)
		for _, tc := range []struct {
			theirs   string
			stripped bool // by the cache's transform
		}{
			{`{"newer":"kept"}`, false},
			{`{"conditions":[` + theirCondition + `]}`, false},
			{`{"conditions":[` + theirCondition + `],"phase":"kept"}`, true},
		} {
			for _, contended := range []bool{false, true} {
				created := k.create(r, fmt.Sprint(serial.Add(1)))
				r.patchStatus(created, tc.theirs)
				if r.disturb(nil); contended {
					r.onWrites(100, overtakenBy(func() { r.editSpec(created) }))
				}
				for _, want := range []share{{value: 1}, {}, {condition: "True"}, {value: 1, condition: "False"}, {}} {
					writer, obj := k.newWriter(r, helper), k.live(r, created)
					if tc.stripped {
						obj.SetManagedFields(nil)
						mine := k.share(obj, helper)
						status := k.status(obj)
						status.Phase, status.Conditions = "", status.Conditions[1:]
						k.setStatus(obj, status)
						wantEqual(t, "the share in the cache", k.share(obj, helper), mine)
					}
					writer.begin(obj)
					k.set(obj, helper, want.value, want.condition)
					must(t, writer.apply(obj))
					wantEqual(t, "our share", k.share(k.live(r, created), helper).timeless(), want)
				}
				wantEqual(t, "what is left", toJSON(t, r.storedStatus(created)), tc.theirs)
			}
		}
	})
}

// After a rollback, the older program writes under the same name as the newer one did.
func TestOwnsKeepsANewerFieldThatTheSameManagerApplied(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		r.addNewerFields("widgets")
		w := r.widget()
		body := fmt.Appendf(nil, `{"apiVersion":%q,"kind":"Widget","status":{"phase":"A","newer":"kept"}}`, v1.GroupVersion)
		must(t, r.admin.Status().Patch(t.Context(), w, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner(manager)))

		writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase))
		for _, next := range []string{"B", "C"} {
			r.reconcile(writer, w, phase(next))
			wantEqual(t, "the status", toJSON(t, r.storedStatus(w)), `{"newer":"kept","phase":"`+next+`"}`)
		}
	})
}

func TestOwnsRemovesAStatusThatMayNotBeEmpty(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		r.alterCRD("widgets", `{"op":"add","path":"%s/minProperties","value":1}`, statusSchema)
		writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase))
		w := r.reconcile(writer, r.reconcile(writer, r.widget(), phase("A")), phase(""))
		wantEqual(t, "the status", toJSON(t, r.storedStatus(w)), "null")
	})
}
