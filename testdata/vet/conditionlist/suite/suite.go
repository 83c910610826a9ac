// Package suite supports tests, as its imports show.
package suite

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"example.com/vet/api"
)

func WantReason(t *testing.T, w *api.Widget, reason string) {
	if got := meta.FindStatusCondition(w.Status.Conditions, "Ready").Reason; got != reason {
		t.Errorf("the reason is %s", got)
	}
}
