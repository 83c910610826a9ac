// Package deep keeps a condition's type further down than summaries go.
package deep

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/vet/api"
)

type (
	manager   struct{ component *component }
	component struct{ job *job }
	job       struct{ conditionType string }
)

func newManager() *manager { return &manager{&component{&job{"Initialised"}}} }

func (m *manager) mark(w *api.Widget) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: m.component.job.conditionType, Status: metav1.ConditionTrue, Reason: "Done", ObservedGeneration: w.Generation,
	})
}

func Sync(w *api.Widget) { newManager().mark(w) }
