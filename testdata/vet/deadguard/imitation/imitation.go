// Package imitation has helpers and guards of its own around its writes.
package imitation

import (
	"context"
	"encoding/json"
	"io"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
	"example.com/vet/deadguard/helper"
)

func updateIfNeeded(ctx context.Context, c client.Client, obj client.Object, mutate controllerutil.MutateFn) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil {
		return err
	}
	before := obj.DeepCopyObject()
	if err := mutate(); err != nil || equality.Semantic.DeepDerivative(obj, before) {
		return err
	}
	return c.Update(ctx, obj)
}

func createOrUpdate(ctx context.Context, c client.Client, obj client.Object, mutate controllerutil.MutateFn) error {
	_, err := controllerutil.CreateOrUpdate(ctx, c, obj, mutate)
	return err
}

func OwnComparison(ctx context.Context, c client.Client, service *corev1.Service) error {
	return updateIfNeeded(ctx, c, service, func() error {
		service.Spec.Ports = []corev1.ServicePort{{Port: 80}} // strict "lacks Protocol"
		return nil
	})
}

func PlainWrapper(ctx context.Context, c client.Client, service *corev1.Service) error {
	return createOrUpdate(ctx, c, service, func() error {
		service.Spec.Ports = []corev1.ServicePort{{Port: 80}} // want "lacks Protocol"
		return nil
	})
}

func PartOfADecodedResource(ctx context.Context, c client.Client, key client.ObjectKey, stored io.Reader) error {
	template, live := &helper.Cache{}, &helper.Cache{}
	if err := json.NewDecoder(stored).Decode(template); err != nil {
		return err
	}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	desired := &helper.Cache{Limits: template.Limits}
	if reflect.DeepEqual(live.Limits, desired.Limits) { // strict "presumably lacks Unit"
		return nil
	}
	live.Limits = desired.Limits
	return c.Update(ctx, live)
}

func OnlyForANewGeneration(ctx context.Context, c client.Client, w *api.Widget, service *corev1.Service) error {
	if w.Generation == w.Status.ObservedGeneration {
		return nil
	}
	_, err := controllerutil.CreateOrUpdate(ctx, c, service, func() error {
		service.Spec.Ports = []corev1.ServicePort{{Port: 80}} // strict "lacks Protocol"
		return nil
	})
	return err
}
