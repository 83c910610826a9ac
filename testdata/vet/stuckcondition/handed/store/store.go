// Package store puts back the conditions that it is given.
package store

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Status(ctx context.Context, c client.Client, key client.ObjectKey, status *api.WidgetStatus) error {
	current := &api.Widget{}
	if err := c.Get(ctx, key, current); err != nil {
		return err
	}
	current.Status.Conditions = status.Conditions
	return c.Status().Update(ctx, current)
}

type Holder interface {
	client.Object
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}

func Raise(o Holder, name string) {
	list := o.GetConditions()
	meta.SetStatusCondition(&list, metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: "Seen"})
	o.SetConditions(list)
}
