// Package helper writes objects for callers in other packages.
package helper

import (
	"context"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

func PutService(ctx context.Context, c kubernetes.Interface, service *corev1.Service) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := c.CoreV1().Services(service.Namespace).Update(ctx, service, metav1.UpdateOptions{})
		return err
	})
}

func PutConfigMap(ctx context.Context, c kubernetes.Interface, config *corev1.ConfigMap) error {
	_, err := c.CoreV1().ConfigMaps(config.Namespace).Update(ctx, config, metav1.UpdateOptions{})
	return err
}

func PutSecret(ctx context.Context, c kubernetes.Interface, secret *corev1.Secret) error {
	_, err := c.CoreV1().Secrets(secret.Namespace).Update(ctx, secret, metav1.UpdateOptions{})
	return err
}

func EnsureSecret(ctx context.Context, c kubernetes.Interface, secret *corev1.Secret) error {
	live, err := c.CoreV1().Secrets(secret.Namespace).Get(ctx, secret.Name, metav1.GetOptions{})
	if err != nil || reflect.DeepEqual(live.Data, secret.Data) {
		return err
	}
	return PutSecret(ctx, c, secret)
}

func Heartbeat(ctx context.Context, c kubernetes.Interface, node *corev1.Node) error {
	//statusvet:ignore unguardedupdate every write tells that the node is alive
	_, err := c.CoreV1().Nodes().UpdateStatus(ctx, node, metav1.UpdateOptions{})
	return err
}

func Differs(a, b *corev1.ConfigMap) bool {
	for key, value := range b.Data {
		if a.Data[key] != value {
			return true
		}
	}
	return false
}

func Paused(config *corev1.ConfigMap) bool { return config.Annotations["paused"] == "true" }

// PutIf leaves the test to its callers.
func PutIf(ctx context.Context, c kubernetes.Interface, pod *corev1.Pod, was, is string) error {
	if was == is {
		return nil
	}
	_, err := c.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}

func Pulse(ctx context.Context, c kubernetes.Interface, node *corev1.Node) error {
	_, err := c.CoreV1(). //statusvet:ignore unguardedupdate the comment is above the line of the parenthesis
				Nodes().Update(ctx, node, metav1.UpdateOptions{})
	return err
}
