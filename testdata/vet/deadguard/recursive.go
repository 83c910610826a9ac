package deadguard

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// A Schema and its Variants refer to each other in many ways. A walk that takes
// each path through them shows as the test's timeout.
type Schema struct {
	Variants *Variants `json:"variants,omitempty"`
	Items    *Schema   `json:"items,omitempty"`
	Keys     *Schema   `json:"keys,omitempty"`
	Tuple    []Schema  `json:"tuple,omitempty"`
	Nesting  Nesting   `json:"nesting,omitempty"`
	// +kubebuilder:default=object
	Type string `json:"type,omitempty"`
}

type Variants struct {
	All  []Schema `json:"all,omitempty"`
	Any  []Schema `json:"any,omitempty"`
	One  []Schema `json:"one,omitempty"`
	None []Schema `json:"none,omitempty"`
}

// Nesting is recursive with no struct on the way.
type Nesting []Nesting

type Form struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec  Schema   `json:"spec"`
	Extra Variants `json:"extra"`
}

func (f *Form) DeepCopyObject() runtime.Object { return new(*f) }

func ResetForm(form *Form, blank *Schema) { form.Spec = *blank }

func typedForm(ctx context.Context, c client.Client, form *Form) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, form, func() error {
		form.Spec = Schema{Type: "string"}
		return nil
	})
}

// The default lies behind a type that leads back to the one around it.
func nestedForm(ctx context.Context, c client.Client, form *Form) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, form, func() error {
		form.Extra = Variants{Any: []Schema{{Nesting: Nesting{}}}} // want "lacks Type"
		return nil
	})
}
