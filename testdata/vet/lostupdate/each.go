package lostupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/lostupdate/several"
)

func eachPart(ctx context.Context, c client.Client, s *corev1.Secret) {
	for _, part := range several.All() {
		_, _ = controllerutil.CreateOrUpdate(ctx, c, s, func() error {
			part.Fill(s) // want "the labels of" // want "the annotations of"
			return nil
		})
	}
}
