package engine

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// FuzzBodies reads both kinds of body with the libraries that the server uses.
func FuzzBodies(f *testing.F) {
	f.Add(`{"a":1,"b":{"c":[null,true]}}`, `{"a":9223372036854775807,"a/~b":1e21,"b":{"c":null}}`, "plain")
	f.Add(`{}`, `{"<<":{"a":"~"},"":"null"}`, "\x00\t\n\u007f\u0085\u009f\u2028\ufeff\ufffe\uffff🙂\xff")
	f.Add(`{"a":1}`, `{}`, strings.Repeat("long ", 300))
	f.Fuzz(func(t *testing.T, storedJSON, nextJSON, text string) {
		var stored, given, next object
		if utiljson.Unmarshal([]byte(storedJSON), &stored) != nil || utiljson.Unmarshal([]byte(nextJSON), &given) != nil || stored == nil || given == nil {
			return
		}
		given[text] = text
		if err := convert(given, &next); err != nil {
			t.Fatal(err)
		}
		check := func(kind string, result []byte, err error) {
			var got struct {
				Metadata metav1.ObjectMeta `json:"metadata"`
				Status   object            `json:"status"`
			}
			if err == nil {
				err = utiljson.Unmarshal(result, &got)
			}
			if err != nil || got.Metadata.ResourceVersion != "7" || !reflect.DeepEqual(canonical(t, got.Status), canonical(t, next)) {
				t.Errorf("the %s gives %s, %v; want the status %s at version 7", kind, result, err, marshal(next))
			}
		}

		if fitsYAML(next) {
			result, err := yaml.YAMLToJSON(applyBody(thingKind.GVK, &metav1.ObjectMeta{Name: "a"}, "7", next))
			check("apply", result, err)
		}

		a := &application[thing, thingStatus]{Writer: NewWriter(thingKind, "test"), locked: snapshot[thingStatus]{revision: revision{version: "7"}}}
		request, _ := a.jsonPatch(&plan{stored: stored, next: next}, false, false)
		patch, err := jsonpatch.DecodePatch(request.body)
		if err != nil {
			t.Fatal(err)
		}
		result, err := patch.Apply(marshal(object{"metadata": object{"resourceVersion": "8"}, "status": stored}))
		check("JSON patch", result, err)
	})
}

// canonical makes 1.0 and 1 the same.
func canonical(t *testing.T, wire object) (result object) {
	if err := convert(wire, &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnApplyMentionsNothingButTheNameAndTheStatus(t *testing.T) {
	key := &metav1.ObjectMeta{Name: "a", Namespace: "b", UID: "c", Labels: map[string]string{"d": "e"}}
	got := applyBody(thingKind.GVK, key, "7", object{"note": "\u0085"})
	want := `{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"a","namespace":"b","resourceVersion":"7"},"status":{"note":"\u0085"}}`
	if string(got) != want || !json.Valid(got) {
		t.Errorf("got %s, want %s", got, want)
	}
}
