package conditionlist

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/vet/api"
)

const readySlot = 0

// Each type has a place of its own in this list.
func makeRoom(w *api.Widget) {
	if len(w.Status.Conditions) <= readySlot {
		w.Status.Conditions = append(w.Status.Conditions, metav1.Condition{})
	}
}

func readSlot(w *api.Widget) string {
	return w.Status.Conditions[readySlot].Reason // strict "by its position"
}
