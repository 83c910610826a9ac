package deadguard

import (
	"context"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/deadguard/ports"
)

type installer struct {
	client.Client
	pod *corev1.Pod
}

func (i installer) Start(ctx context.Context) error {
	before := i.pod.Status.DeepCopy()
	i.pod.Status.Message = "installed"
	if reflect.DeepEqual(before, i.pod.Status) { // strict "pointer"
		return nil
	}
	return i.Status().Update(ctx, i.pod)
}

// What a helper in another package spells out is not missing.
func SpelledOutInHelper(ctx context.Context, c client.Client, service *corev1.Service) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, service, func() error {
		ports.Set(service)
		return nil
	})
}
