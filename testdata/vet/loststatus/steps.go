package loststatus

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

type step interface {
	run(ctx context.Context, w *api.Widget) error
}

type (
	observe  struct{}
	annotate struct{ client.Client }
)

func (observe) run(_ context.Context, w *api.Widget) error {
	w.Status.Phase = "Seen"
	return nil
}

func (a annotate) run(ctx context.Context, w *api.Widget) error { return a.Update(ctx, w) }

// The order of the steps is data, and observe may come last.
func runSteps(ctx context.Context, c client.Client, steps []step, w *api.Widget) error {
	for _, s := range steps {
		if err := s.run(ctx, w); err != nil {
			return err
		}
	}
	return c.Status().Update(ctx, w)
}
