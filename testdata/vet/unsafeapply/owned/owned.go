// Package owned gives its manager's client a field manager.
package owned

import (
	"context"

	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

var options = manager.Options{Client: client.Options{FieldOwner: "widgets"}}

func report(ctx context.Context, c client.Client) error {
	return c.Status().Apply(ctx, appsac.Deployment("a", "b").WithStatus(appsac.DeploymentStatus().WithReplicas(1)))
}
