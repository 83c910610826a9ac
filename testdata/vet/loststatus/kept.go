package loststatus

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/vet/api"
)

func (r *reconciler) createdWithZeros(ctx context.Context) error {
	return r.Create(ctx, &api.Widget{Status: api.WidgetStatus{ReadyReplicas: 0}})
}

func (r *reconciler) changeThenSave(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return r.saveBoth(ctx, w)
}

func (r *reconciler) saveBoth(ctx context.Context, w *api.Widget) error {
	kept := w.DeepCopy()
	if err := r.Update(ctx, w); err != nil {
		return err
	}
	kept.ResourceVersion = w.ResourceVersion
	return r.Status().Update(ctx, kept)
}

// A Sprocket has a CRD from controller-gen, with no subresource, whatever its client offers.
// +genclient
// +kubebuilder:printcolumn:name="Phase",type="string",JSONPath=".status.phase"
type Sprocket struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status api.WidgetStatus
}

// A Cog has only its client to tell of the subresource.
// +genclient
type Cog struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status api.WidgetStatus
}

type typedClient[T any] interface {
	Update(context.Context, *T, metav1.UpdateOptions) (*T, error)
	UpdateStatus(context.Context, *T, metav1.UpdateOptions) (*T, error)
}

func markersDecide(ctx context.Context, sprockets typedClient[Sprocket], s *Sprocket) {
	s.Status.Phase = "Ready"
	_, _ = sprockets.Update(ctx, s, opts)
}

func clientDecides(ctx context.Context, cogs typedClient[Cog], c *Cog) {
	c.Status.Phase = "Ready"
	_, _ = cogs.Update(ctx, c, opts) // strict "Update does not store c.Status.Phase"
}

// A Gear has its status written through the subresource elsewhere in the package.
// +genclient
type Gear struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status api.WidgetStatus
}

func useDecides(ctx context.Context, gears typedClient[Gear], g, other *Gear) {
	_, _ = gears.UpdateStatus(ctx, other, opts)
	g.Status.Phase = "Ready"
	_, _ = gears.Update(ctx, g, opts) // want "Update does not store g.Status.Phase"
}

func noteRevision(w *api.Widget) { w.Status.Phase = "Revised" }

func (r *reconciler) release(ctx context.Context, w *api.Widget) error {
	w.Finalizers = nil
	return r.Update(ctx, w) // strict "Update does not store w.Status.Phase"
}

func (r *reconciler) unrelatedSteps(ctx context.Context, w *api.Widget) error {
	noteRevision(w)
	return r.release(ctx, w)
}

func seed(ctx context.Context, widgets api.WidgetInterface, w *api.Widget) {
	w.Status.Phase = "New"
	_, _ = widgets.Create(ctx, w, metav1.CreateOptions{}) // strict "Create does not store w.Status.Phase"
}

// Only one of the ways to the write leaves the status unsent.
func seedTwo(ctx context.Context, widgets api.WidgetInterface, first, second *api.Widget) {
	seed(ctx, widgets, first)
	_, _ = widgets.UpdateStatus(ctx, first, opts)
	seed(ctx, widgets, second)
}
