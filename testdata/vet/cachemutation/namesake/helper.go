// Package namesake has a file of the same name as package helper's. Reset's
// assignment must stay on the line that is suppressed there.
package namesake

import "example.com/vet/api"

func Image(w *api.Widget) string {
	if w.Spec.Image == "" {
		return "default"
	}
	return w.Spec.Image
}

func Phase(w *api.Widget) string {
	if w.Status.Phase == "" {
		return "Pending"
	}
	return w.Status.Phase
}

// Reset is reported at its callers. A suppression speaks for a line of its own
// package only.
func Reset(w *api.Widget) {
	w.Status.Phase = ""
}
