package lostupdate

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/lostupdate/steps"
)

func podsOf(image string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image}}}}
}

func throughSteps(ctx context.Context, c client.Client, set *appsv1.StatefulSet) error {
	return steps.Ensure(ctx, c, set, func(live *appsv1.StatefulSet) {
		live.Spec.Template = podsOf("app:1") // want "the Spec.Template of live is replaced without the pod template's annotations"
	})
}

func throughEdit(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return steps.Edit(ctx, c, key, func(live *corev1.Secret) *corev1.Secret {
		live.Labels = map[string]string{"app": "a"} // want "the labels of live are replaced"
		return live
	})
}

func restartKept(ctx context.Context, c client.Client, set *appsv1.StatefulSet) error {
	return steps.Ensure(ctx, c, set, func(live *appsv1.StatefulSet) {
		pods := podsOf("app:1")
		pods.Annotations = live.Spec.Template.Annotations
		live.Spec.Template = pods
	})
}

func restartIsADifference(ctx context.Context, c client.Client, key client.ObjectKey) error {
	live, pods := &appsv1.DaemonSet{}, podsOf("app:1")
	if err := c.Get(ctx, key, live); err != nil || equality.Semantic.DeepEqual(pods, live.Spec.Template) {
		return err
	}
	live.Spec.Template = pods // want "undoes kubectl rollout restart"
	return c.Update(ctx, live)
}

// The pods roll anyway when the annotations go.
func onlyWithANewImage(ctx context.Context, c client.Client, key client.ObjectKey, image string) error {
	live := &appsv1.DaemonSet{}
	if err := c.Get(ctx, key, live); err != nil || live.Spec.Template.Spec.Containers[0].Image == image {
		return err
	}
	live.Spec.Template = podsOf(image)
	return c.Update(ctx, live)
}

func leftToTheAutoscaler(ctx context.Context, c client.Client, key client.ObjectKey, scaled bool) error {
	live := &appsv1.Deployment{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	var replicas *int32
	if !scaled {
		replicas = new(int32(2))
	}
	live.Spec.Replicas = replicas // want "can become nil, which the server reads as 1"
	return c.Update(ctx, live)
}

func onlyIfChosen(ctx context.Context, c client.Client, key client.ObjectKey, scaled bool) error {
	live := &appsv1.Deployment{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	var replicas *int32
	if !scaled {
		replicas = new(int32(2))
	}
	if replicas != nil {
		live.Spec.Replicas = replicas
	}
	return c.Update(ctx, live)
}
