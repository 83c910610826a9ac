package transitiontime

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/vet/api"
)

func summary() api.WidgetStatus {
	status := api.WidgetStatus{Phase: "Ready"}
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up"}) // want "is handed the empty list of a new status"
	return status
}

func AssignSummary(w *api.Widget) { w.Status = summary() }

type member struct{ Conditions []metav1.Condition }

func Join(members []member) []member {
	added := &member{}
	meta.SetStatusCondition(&added.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up"})
	return append(members, *added)
}

func firstStatus() api.WidgetStatus {
	status := api.WidgetStatus{Phase: "New"}
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "New"}) // strict "the empty list of a new status"
	return status
}

func AssignOnce(w *api.Widget) {
	if w.Status.Phase == "" {
		w.Status = firstStatus()
	}
}
