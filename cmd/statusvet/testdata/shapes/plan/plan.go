// Package plan changes and stores a status for another package.
package plan

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
)

// IsolateOne has a name that sounds as if it only looked.
func IsolateOne(w *v1.Widget) { w.Status.ReadyReplicas++ }

type Scope struct {
	client client.Client
	widget *v1.Widget
}

func NewScope(c client.Client, w *v1.Widget) *Scope { return &Scope{client: c, widget: w} }

func (s *Scope) Widget() *v1.Widget { return s.widget }

func (s *Scope) Close(ctx context.Context) error {
	final := s.Widget().DeepCopy()
	final.Status.ObservedGeneration = final.Generation
	return s.client.Status().Update(ctx, final)
}
