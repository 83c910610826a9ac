package api

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// WidgetInterface has the shape that client-gen gives a typed client.
type WidgetInterface interface {
	Get(ctx context.Context, name string, opts metav1.GetOptions) (*Widget, error)
	List(ctx context.Context, opts metav1.ListOptions) (*WidgetList, error)
	Create(ctx context.Context, widget *Widget, opts metav1.CreateOptions) (*Widget, error)
	Update(ctx context.Context, widget *Widget, opts metav1.UpdateOptions) (*Widget, error)
	UpdateStatus(ctx context.Context, widget *Widget, opts metav1.UpdateOptions) (*Widget, error)
	Patch(ctx context.Context, name string, pt types.PatchType, data []byte, opts metav1.PatchOptions, subresources ...string) (*Widget, error)
	Delete(ctx context.Context, name string, opts metav1.DeleteOptions) error
}

// WidgetLister has the shape that lister-gen gives a lister.
type WidgetLister interface {
	List(selector labels.Selector) ([]*Widget, error)
	Get(name string) (*Widget, error)
}
