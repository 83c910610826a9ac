package lostupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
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
		builder.Build(m) // strict `at lostupdate/builders/builders.go:13, in one implementation,`
		return nil
	})
}

func EveryBuilder(ctx context.Context, c client.Client, all []builders.Builder, m *corev1.ConfigMap) {
	for _, builder := range all {
		_, _ = controllerutil.CreateOrUpdate(ctx, c, m, func() error {
			builder.Build(m) // want `at lostupdate/builders/builders.go:13, in one implementation,`
			return nil
		})
	}
}

func MutatedOnlyWhenNew(ctx context.Context, c client.Client, m *corev1.ConfigMap) {
	if apierrors.IsNotFound(c.Get(ctx, client.ObjectKeyFromObject(m), m)) {
		_, _ = controllerutil.CreateOrUpdate(ctx, c, m, func() error {
			m.Labels = map[string]string{"app": "a"}
			return nil
		})
	}
}

func DeletedAfterwards(ctx context.Context, secrets coreclient.SecretInterface) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "token"}}
	_, _ = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	_ = secrets.Delete(ctx, secret.Name, metav1.DeleteOptions{})
}

func DeletedFirst(ctx context.Context, secrets coreclient.SecretInterface) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "token"}}
	_ = secrets.Delete(ctx, secret.Name, metav1.DeleteOptions{})
	if _, err := secrets.Create(ctx, secret, metav1.CreateOptions{}); apierrors.IsAlreadyExists(err) {
		_, _ = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	}
}

func LabelsOfTheOwner(ctx context.Context, c client.Client, owner *corev1.Pod, version string) error {
	secret := corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Labels:          owner.Labels,
			ResourceVersion: version,
		},
	}
	return c.Update(ctx, &secret) // want "copied at choice.go:72, so it erases others' metadata"
}

func AnotherDeletedFirst(ctx context.Context, secrets coreclient.SecretInterface) {
	_ = secrets.Delete(ctx, "legacy", metav1.DeleteOptions{})
	_, _ = secrets.Update(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "token"}}, metav1.UpdateOptions{}) // want "with no resourceVersion"
}

func PutBackInALoop(ctx context.Context, c client.Client, live *corev1.Secret, keys []string) error {
	secret := &corev1.Secret{}
	secret.ResourceVersion = live.ResourceVersion
	for _, key := range keys {
		saved := *secret
		secret.Name = key
		*secret = saved
	}
	return c.Update(ctx, secret) // want "with the resourceVersion copied"
}

func RebuiltWhenStale(ctx context.Context, secrets coreclient.SecretInterface, name string) error {
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if len(secret.Data) == 0 {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}
	_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{}) // want "with no resourceVersion"
	return err
}

func BuiltOnlyToBeCreated(ctx context.Context, secrets coreclient.SecretInterface, name string) error {
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	missing := apierrors.IsNotFound(err)
	if missing {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}
	secret.Type = corev1.SecretTypeOpaque
	if missing {
		_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	} else {
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	}
	return err
}

func BuiltOnlyWhenNotSent(ctx context.Context, secrets coreclient.SecretInterface, enabled func() bool) {
	secret := &corev1.Secret{}
	if enabled() {
		secret, _ = secrets.Get(ctx, "token", metav1.GetOptions{})
	}
	if enabled() {
		_, _ = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	}
}
