package lostupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/lostupdate/builders"
)

func LabelledOnlyWhenNew(ctx context.Context, c client.Client, key client.ObjectKey) error {
	secret := &corev1.Secret{}
	exists := !apierrors.IsNotFound(c.Get(ctx, key, secret))
	if !exists {
		secret.Labels = map[string]string{"app": "a"}
	}
	secret.Data = nil
	if !exists {
		return c.Create(ctx, secret)
	}
	return c.Update(ctx, secret)
}

func OneBuilder(ctx context.Context, c client.Client, builder builders.Builder, m *corev1.ConfigMap) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, m, func() error {
		builder.Build(m) // strict "at builders.go:13, in one implementation,"
		return nil
	})
}

func EveryBuilder(ctx context.Context, c client.Client, all []builders.Builder, m *corev1.ConfigMap) {
	for _, builder := range all {
		_, _ = controllerutil.CreateOrUpdate(ctx, c, m, func() error {
			builder.Build(m) // want "at builders.go:13, in one implementation,"
			return nil
		})
	}
}
