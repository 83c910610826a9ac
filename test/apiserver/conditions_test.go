package apiserver_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These are the facts behind the conditionfields and conditionlist rules.

func TestWhichConditionsTheServerTakes(t *testing.T) {
	type cond = metav1.Condition
	thing := newThing(t)
	for _, tc := range []struct {
		name    string
		change  func(*cond)
		refused string // the field that the refusal names; empty if there is none
	}{
		{"empty reason", func(c *cond) { c.Reason = "" }, "reason"},
		{"error text as reason", func(c *cond) { c.Reason = "dial tcp: connection refused" }, "reason"},
		{"hyphen in reason", func(c *cond) { c.Reason = "not-ready" }, "reason"},
		{"reason starts with a digit", func(c *cond) { c.Reason = "404" }, "reason"},
		{"reason ends in a colon", func(c *cond) { c.Reason = "Failed:" }, "reason"},
		{"reason too long", func(c *cond) { c.Reason = strings.Repeat("a", 1025) }, "reason"},
		{"longest reason", func(c *cond) { c.Reason = strings.Repeat("a", 1024) }, ""},
		{"punctuated reason", func(c *cond) { c.Reason = "one,two:three_" }, ""},
		{"empty type", func(c *cond) { c.Type = "" }, "type"},
		{"space in type", func(c *cond) { c.Type = "Not Ready" }, "type"},
		{"type too long", func(c *cond) { c.Type = strings.Repeat("a", 317) }, "type"},
		{"type with a domain", func(c *cond) { c.Type = "example.com/Ready" }, ""},
		{"lower-case status", func(c *cond) { c.Status = "true" }, "status"},
		{"empty status", func(c *cond) { c.Status = "" }, "status"},
		{"no time", func(c *cond) { c.LastTransitionTime = metav1.Time{} }, "lastTransitionTime"},
		{"message too long", func(c *cond) { c.Message = strings.Repeat("a", 32769) }, "message"},
		{"longest message, in runes", func(c *cond) { c.Message = strings.Repeat("é", 32768) }, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := cond{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Tested", LastTransitionTime: metav1.Now()}
			tc.change(&c)
			encoded, err := json.Marshal(c)
			must(t, err)
			err = thing.updateStatus("operator", conditions(string(encoded)))
			if tc.refused == "" {
				must(t, err)
			} else {
				wantRefusal(t, err, http.StatusUnprocessableEntity, "conditions[0]."+tc.refused)
			}
		})
	}
}

func TestDuplicateConditionTypesAreRefused(t *testing.T) {
	thing := newThing(t)
	twice := conditions(condition("Ready", "True"), condition("Ready", "False"))
	wantRefusal(t, thing.updateStatus("operator", twice), http.StatusUnprocessableEntity, "Duplicate value")
	wantRefusal(t, thing.apply("operator", twice), http.StatusInternalServerError, "duplicate entries")
}
