package crossplane

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/libraries/api"
)

type external struct {
	kube  client.Client
	probe func() error
}

func (e *external) Observe(ctx context.Context, b *api.Bucket) (managed.ExternalObservation, error) {
	if e.probe() != nil {
		b.Status.SetConditions(xpv2.Condition{Type: "ProbeFailed", Status: corev1.ConditionTrue, Reason: "Unreachable", ObservedGeneration: b.Generation}) // want stuckcondition
	}
	return managed.ExternalObservation{}, e.kube.Update(ctx, b) // want unguardedupdate
}

func (e *external) Create(ctx context.Context, b *api.Bucket) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, e.kube.Update(ctx, b) // strict unguardedupdate
}
