package unlockedpatch

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

var draining = corev1.Taint{Key: "example.com/draining", Effect: corev1.TaintEffectNoSchedule}

func taint(ctx context.Context, c client.Client, node *corev1.Node) error {
	base := node.DeepCopy()
	node.Spec.Taints = append(node.Spec.Taints, draining)
	return c.Patch(ctx, node, client.StrategicMergeFrom(base)) // want "replaces all taints"
}

func taintWithALock(ctx context.Context, c client.Client, node *corev1.Node) error {
	base := node.DeepCopy()
	node.Spec.Taints = append(node.Spec.Taints, draining)
	return c.Patch(ctx, node, client.StrategicMergeFrom(base, client.MergeFromWithOptimisticLock{}))
}

func taintAfterALiveRead(ctx context.Context, mgr manager.Manager, key client.ObjectKey) error {
	node := &corev1.Node{}
	if err := mgr.GetAPIReader().Get(ctx, key, node); err != nil {
		return err
	}
	base := node.DeepCopy()
	node.Spec.Taints = append(node.Spec.Taints, draining)
	return mgr.GetClient().Patch(ctx, node, client.MergeFrom(base)) // strict "replaces all taints"
}

// The kubelet writes this list too.
func openGate(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: "example.com/routed", Status: corev1.ConditionTrue})
	return c.Status().Patch(ctx, pod, client.MergeFrom(base)) // want "replaces all conditions"
}
