package conditionfields

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	widgets "example.com/vet/api"
)

type mirrorOption interface{ apply(*metav1.Condition) }

type targetType string

func (t targetType) apply(c *metav1.Condition) { c.Type = string(t) }

type fallback struct{ status metav1.ConditionStatus }

func (f fallback) apply(c *metav1.Condition) { c.Status = f.status }

func mirror(generation int64, options ...mirrorOption) metav1.Condition {
	c := metav1.Condition{Type: "Ready", Status: metav1.ConditionUnknown, Reason: "Mirrored", ObservedGeneration: generation}
	for _, option := range options {
		option.apply(&c)
	}
	return c
}

// One option's text is not another's field.
func withOptions(w *widgets.Widget) {
	meta.SetStatusCondition(&w.Status.Conditions, mirror(w.Generation, targetType("StorageReady"), fallback{metav1.ConditionFalse}))
}

type scope struct{ reason string }

func explain(s *scope) { s.reason = "Draining" }

func runAll(s *scope, steps []func(*scope)) {
	for _, step := range steps {
		step(s)
	}
}

// A step in a list may have given the reason.
func afterSteps(w *widgets.Widget, steps []func(*scope)) {
	s := &scope{}
	defer func() {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Deleting", Status: metav1.ConditionTrue, Reason: s.reason, ObservedGeneration: w.Generation})
	}()
	runAll(s, append(steps, explain))
}
