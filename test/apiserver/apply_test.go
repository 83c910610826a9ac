package apiserver_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
)

// These are the facts about applying to /status that the generated writer relies on.

func TestOnlyTheResourceVersionStopsAStaleApply(t *testing.T) {
	thing := newThing(t)
	stale := thing.version()
	must(t, thing.apply("operator", `{"count":2}`))
	wantRefusal(t, thing.apply("operator", `{"count":1}`, lock(stale)), http.StatusConflict, "has been modified")
	must(t, thing.apply("operator", `{"count":1}`, `"generation":99`))
	thing.want("status", `{"count":1}`)
}

func TestOnlyTheResourceVersionProtectsARecreatedObject(t *testing.T) {
	thing := newThing(t)
	old := thing.get()
	thing.recreate()
	wantRefusal(t, thing.apply("operator", `{"count":1}`, lock(old.GetResourceVersion())), http.StatusConflict, "has been modified")
	must(t, thing.apply("operator", `{"count":1}`, fmt.Sprintf(`"uid":%q`, old.GetUID())))
	thing.want("status", `{"count":1}`)
}

func TestAMissingObjectAndAMissingSubresourceLookAlike(t *testing.T) {
	wantRefusal(t, named(t, "Thing").apply("operator", `{"count":1}`), http.StatusNotFound, `"subject" not found`)
	plain := named(t, "Plain")
	must(t, plain.client.Create(t.Context(), plain.blank()))
	wantRefusal(t, plain.apply("operator", `{"count":1}`), http.StatusNotFound, `"subject" not found`)
}

func TestResourceVersionsRiseAsNumbers(t *testing.T) {
	thing, last := newThing(t), uint64(0)
	for count := range 3 {
		must(t, thing.apply("operator", fmt.Sprintf(`{"count":%d}`, count)))
		version, err := strconv.ParseUint(thing.version(), 10, 64)
		must(t, err)
		if version <= last {
			t.Errorf("resourceVersion went from %d to %d", last, version)
		}
		last = version
		thing.recreate()
	}
}

func TestAnOmittedFieldGoesUnlessUpdateWroteIt(t *testing.T) {
	thing := newThing(t)
	must(t, thing.updateStatus("operator", `{"phase":"Old"}`))
	must(t, thing.apply("operator", `{"count":1,"phase":"Old","atomic":["a"]}`))
	must(t, thing.apply("operator", `{"count":1}`))
	thing.want("status", `{"count":1,"phase":"Old"}`)
}

func TestOmittingAConditionThatAnotherManagerSharesFails(t *testing.T) {
	ready := conditions(condition("Ready", "True"))
	for name, write := range map[string]func(resource) error{
		"Update": func(r resource) error { return r.updateStatus("earlier", ready) },
		"apply":  func(r resource) error { return r.apply("earlier", ready) },
	} {
		t.Run(name, func(t *testing.T) {
			thing := newThing(t)
			must(t, write(thing))
			must(t, thing.apply("operator", conditions(condition("Ready", "False"))))
			wantRefusal(t, thing.apply("operator", `{"count":1}`), http.StatusUnprocessableEntity, "Required value")

			must(t, thing.patchStatus(types.JSONPatchType, `[{"op":"remove","path":"/status/conditions"}]`))
			must(t, thing.apply("operator", `{"count":1}`))
			thing.want("status", `{"count":1}`)
		})
	}
}

func TestPatchesTakeAResourceVersionAsALock(t *testing.T) {
	for patchType, format := range map[types.PatchType]string{
		types.MergePatchType: `{"metadata":{"resourceVersion":%q},"status":{"phase":null}}`,
		types.JSONPatchType:  `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"remove","path":"/status/phase"}]`,
	} {
		thing := newThing(t)
		stale := thing.version()
		must(t, thing.updateStatus("earlier", `{"count":1,"phase":"Old"}`))
		wantRefusal(t, thing.patchStatus(patchType, fmt.Sprintf(format, stale)), http.StatusConflict, "has been modified")
		must(t, thing.patchStatus(patchType, fmt.Sprintf(format, thing.version())))
		thing.want("status", `{"count":1}`)
	}
}

func TestManagersShareAKeyedListButNotAnAtomicOne(t *testing.T) {
	thing := newThing(t)
	a, b := condition("A", "True"), condition("B", "True")
	must(t, thing.apply("a", `{"atomic":["a"],"conditions":[`+a+`]}`))
	must(t, thing.apply("b", `{"atomic":["b"],"conditions":[`+b+`]}`))
	thing.want("status", `{"atomic":["b"],"conditions":[`+a+`,`+b+`]}`)
}

func TestRequiredFieldsAndDefaultsApplyToTheMergedObject(t *testing.T) {
	thing := newThing(t)
	wantRefusal(t, thing.apply("b", `{"endpoint":{"port":8080}}`), http.StatusUnprocessableEntity, "Required value")
	must(t, thing.apply("a", `{"endpoint":{"host":"h"}}`))
	must(t, thing.apply("b", `{"endpoint":{"port":8080}}`))
	must(t, thing.apply("b", `{"count":1}`))
	thing.want("status", `{"count":1,"endpoint":{"host":"h","port":80}}`)
}

func TestReorderingIsAWriteAndRepeatingIsNot(t *testing.T) {
	thing := newThing(t)
	a, b := condition("A", "True"), condition("B", "True")
	must(t, thing.apply("operator", conditions(a, b)))
	first := thing.version()
	must(t, thing.apply("operator", conditions(a, b)))
	if thing.version() != first {
		t.Error("the same apply again was stored")
	}
	must(t, thing.apply("operator", conditions(b, a)))
	thing.want("status", conditions(b, a))
}

func TestBodiesThatAnApplyRefuses(t *testing.T) {
	for _, tc := range []struct {
		name, before, status string
		code                 int32
		text                 string
	}{
		{"null", `{"count":1}`, `{"count":1,"atomic":null}`, 422, "must be of type array"},
		{"emptied status", `{"count":1}`, `{}`, 422, "must be of type object"},
		{"emptied map", `{"notes":{"a":"b"}}`, `{"notes":{}}`, 422, "must be of type object"},
		{"undeclared field", `{"count":1}`, `{"newer":1}`, 500, "field not declared in schema"},
		{"raw DEL", `{"count":1}`, "{\"phase\":\"\u007f\"}", 400, "control characters"},
		{"raw U+FFFE", `{"count":1}`, "{\"phase\":\"\ufffe\"}", 400, "control characters"},
		{"surrogate pair", `{"count":1}`, `{"phase":"\ud83d\ude00"}`, 400, "invalid Unicode"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			thing := newThing(t)
			must(t, thing.apply("operator", tc.before))
			wantRefusal(t, thing.apply("operator", tc.status), tc.code, tc.text)
		})
	}
}

func TestAnApplyTakesEscapesAndEmptiedLists(t *testing.T) {
	thing := newThing(t)
	must(t, thing.apply("operator", `{"atomic":["a"]}`))
	must(t, thing.apply("operator", `{"atomic":[],"phase":"\u007f\u0085\ufffe😀"}`))
	thing.want("status", "{\"atomic\":[],\"phase\":\"\u007f\u0085\ufffe😀\"}")
}

func TestUpdateSilentlyDropsAnUndeclaredField(t *testing.T) {
	thing := newThing(t)
	must(t, thing.updateStatus("operator", `{"count":1,"newer":1}`))
	thing.want("status", `{"count":1}`)
}

func TestAFieldManagerIsNeededAndAtMost128Bytes(t *testing.T) {
	thing := newThing(t)
	must(t, thing.apply(strings.Repeat("m", 128), `{"count":1}`))
	wantRefusal(t, thing.apply(strings.Repeat("m", 129), `{"count":1}`), http.StatusUnprocessableEntity, "fieldManager")
	wantRefusal(t, thing.apply("", `{"count":1}`), http.StatusUnprocessableEntity, "fieldManager")
}

// This is the fact behind the unsafeapply rule.
func TestTwoAppliesUnderOneManagerEraseEachOther(t *testing.T) {
	thing := newThing(t)
	must(t, thing.apply("operator", `{"count":1}`))
	must(t, thing.apply("operator", `{"phase":"Running"}`))
	thing.want("status", `{"phase":"Running"}`)
}
