package helper

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/vet/api"
)

func Default(w *api.Widget) {
	if w.Spec.Image == "" {
		w.Spec.Image = "default"
	}
}

func Label(obj metav1.Object) { obj.GetLabels()["a"] = "b" }

func Defaulted(w *api.Widget) *api.Widget {
	w = w.DeepCopy()
	Default(w)
	return w
}

func Accepted(w *api.Widget) {
	w.APIVersion = "example.com/v1" //statusvet:ignore cachemutation every reader sets the same value
}
