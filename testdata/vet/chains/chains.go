// Package chains has steps that each hold further steps, so that there are
// endlessly many paths from a step to an object.
package chains

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type Step interface {
	Run(ctx context.Context) error
	Widget() *api.Widget
	Changed() bool
}

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	var step Step = &Last{r.Client, w}
	step = &Labeller{r.Client, step, []Step{step}}
	step = &Timer{r.Client, step, []Step{step}}
	step = &Logger{r.Client, step, []Step{step}}
	_ = r.Status().Update(ctx, w)
	return reconcile.Result{}, step.Run(ctx)
}

type Last struct {
	client client.Client
	widget *api.Widget
}

func (s *Last) Widget() *api.Widget { return s.widget }
func (s *Last) Changed() bool       { return s.widget.Status.Phase == "" }

func (s *Last) Run(ctx context.Context) error {
	if s.Changed() {
		return s.client.Status().Update(ctx, s.widget)
	}
	return s.client.Update(ctx, s.widget)
}

type Labeller struct {
	client   client.Client
	labelled Step
	children []Step
}

func (s *Labeller) Widget() *api.Widget { return s.labelled.Widget() }
func (s *Labeller) Changed() bool       { return s.labelled.Changed() || s.children[0].Changed() }

func (s *Labeller) Run(ctx context.Context) error {
	s.labelled.Widget().Labels = map[string]string{"seen": "true"}
	for _, step := range s.children {
		if step.Changed() {
			_ = s.client.Update(ctx, step.Widget())
		}
		_ = step.Run(ctx)
	}
	return s.labelled.Run(ctx)
}

type Timer struct {
	client client.Client
	timed  Step
	laps   []Step
}

func (s *Timer) Widget() *api.Widget { return s.timed.Widget() }
func (s *Timer) Changed() bool       { return s.timed.Changed() || s.laps[0].Changed() }

func (s *Timer) Run(ctx context.Context) error {
	s.timed.Widget().Status.Phase = "Timed"
	for _, step := range s.laps {
		if step.Changed() {
			_ = s.client.Update(ctx, step.Widget())
		}
		_ = step.Run(ctx)
	}
	return s.timed.Run(ctx)
}

type Logger struct {
	client client.Client
	logged Step
	sinks  []Step
}

func (s *Logger) Widget() *api.Widget { return s.logged.Widget() }
func (s *Logger) Changed() bool       { return s.logged.Changed() || s.sinks[0].Changed() }

func (s *Logger) Run(ctx context.Context) error {
	_ = s.client.Get(ctx, client.ObjectKey{}, s.logged.Widget())
	for _, step := range s.sinks {
		if step.Changed() {
			_ = s.client.Update(ctx, step.Widget())
		}
		_ = step.Run(ctx)
	}
	return s.logged.Run(ctx)
}
