package controller

import (
	"context"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
	"github.com/statuskit/statuskit/examples/stack/controller/status/children"
	"github.com/statuskit/statuskit/examples/stack/controller/status/stackstatus"
)

var (
	writes = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stack_status_writes_total",
		Help: "Status writes, by what became of them.",
	}, []string{"outcome"})
	transitions = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stack_condition_transitions_total",
		Help: "Stored transitions of a Stack's conditions, by type and new status.",
	}, []string{"type", "status"})
)

// announce returns a hook that counts every outcome, and makes an Event of each
// transition of the Stack's own conditions. It is told only of what was stored,
// so a pass that is refused or repeated makes no Event.
func announce(recorder events.EventRecorder) func(context.Context, stackstatus.Event) {
	return func(_ context.Context, event stackstatus.Event) {
		writes.WithLabelValues(string(event.Outcome)).Inc()
		for _, t := range event.Transitions {
			if t.Path != "status.conditions" || t.To == "" {
				continue
			}
			transitions.WithLabelValues(t.Type, string(t.To)).Inc()
			// The recorder merges Events with the same reason and action.
			recorder.Eventf(event.Object, nil, severity(t), t.Reason, t.Type+string(t.To), "%s is %s", t.Type, t.To)
		}
	}
}

func severity(t stackstatus.Transition) string {
	bad := t.Type == string(stackstatus.Degraded) || t.Type == string(stackstatus.Stalled)
	if bad && t.To == metav1.ConditionTrue {
		return corev1.EventTypeWarning
	}
	return corev1.EventTypeNormal
}

// announceReverts makes an Event on the Deployment, where kubectl describe shows
// it to whoever wonders what became of their edit.
func announceReverts(recorder events.EventRecorder, stack *v1.Stack, deployment *appsv1.Deployment, reverted []children.Revert) {
	if len(reverted) == 0 {
		return
	}
	var edits []string
	for _, edit := range reverted {
		if edit.Manager != "" {
			edit.Path += " (changed by " + edit.Manager + ")"
		}
		edits = append(edits, edit.Path)
	}
	// The server refuses a note of more than 1 kB.
	recorder.Eventf(deployment, stack, corev1.EventTypeWarning, "EditReverted", "Revert",
		"The Stack %s manages this Deployment, and put back %.600s", stack.Name, strings.Join(edits, ", "))
}
