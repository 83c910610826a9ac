package unguardedupdate

import (
	"context"
	"encoding/json"
	"errors"
	"hash/fnv"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
)

func available(deployment *appsv1.Deployment) bool {
	return deployment.Status.ReadyReplicas == *deployment.Spec.Replicas
}

func (r *Guards) occasional(ctx context.Context, pod *corev1.Pod, deployment *appsv1.Deployment, checksum string) {
	if available(deployment) {
		pod.Status.Message = "available"
		_ = r.Status().Update(ctx, pod) // want `sends pod`
	}
	if deployment.Annotations["checksum"] != checksum {
		pod.Labels["restart"] = checksum
		_ = r.Update(ctx, pod) // strict `sends pod`
	}
	if deployment.Annotations["seed"] == "wanted" {
		deployment.Annotations["seed"] = "done"
		_ = r.Update(ctx, deployment)
		_ = r.Status().Update(ctx, pod) // strict `sends pod`
	}
	if pod.Status.Phase == "" {
		return
	}
	pod.Status.Phase = corev1.PodRunning
	_ = r.Status().Update(ctx, pod) // want `sends pod`
}

func matches(pod *corev1.Pod, hostname string) (bool, error) {
	if pod.Spec.Hostname != hostname {
		return false, errors.New("the hostname differs")
	}
	return true, nil
}

func withDefaults(*corev1.PodSpec) (changed bool) { return changed }

func setHostname(pod *corev1.Pod, hostname string) bool {
	changed := pod.Spec.Hostname != hostname
	pod.Spec.Hostname = hostname
	return changed
}

func digest(secret *corev1.Secret) uint32 {
	hash := fnv.New32()
	_, _ = hash.Write(secret.Data["hosts"])
	return hash.Sum32()
}

func (r *Guards) indirect(ctx context.Context, pod *corev1.Pod, secret *corev1.Secret) {
	if ok, _ := matches(pod, "a"); !ok {
		_ = r.Update(ctx, pod)
	}

	if withDefaults(&pod.Spec) {
		_ = r.Update(ctx, pod)
	}

	var hosts []string
	if json.Unmarshal(secret.Data["hosts"], &hosts) == nil && !slices.Equal(hosts, []string{"a"}) {
		_ = r.Update(ctx, secret)
	}

	if digest(secret) != digest(&corev1.Secret{}) {
		_ = r.Update(ctx, secret)
	}

	var stale []*corev1.Pod
	if pod.Labels["fresh"] != "true" {
		stale = append(stale, pod)
	}
	for _, pod := range stale {
		pod.Labels["fresh"] = "true"
		_ = r.Update(ctx, pod)
	}
}

func (r *Guards) seldom(ctx context.Context, version string) {
	_ = r.Update(ctx, &coordinationv1.Lease{})

	pod := &corev1.Pod{}
	if r.Create(ctx, pod) == nil {
		_ = r.Status().Update(ctx, pod) // strict `sends pod`
	}

	if ctx.Err() != nil {
		_ = r.Update(ctx, &corev1.Secret{}) // strict `on every pass`
	}

	upgrades := map[string]func(context.Context){"v2": r.upgrade}
	upgrades[version](ctx)
}

func (r *Guards) upgrade(ctx context.Context) {
	_ = r.Update(ctx, &corev1.Secret{}) // strict `on every pass`
}

func (r *Guards) afterDefaulting(ctx context.Context, pod *corev1.Pod, version string) {
	if changed := setHostname(pod, version); changed {
		_ = r.Update(ctx, pod)
		return
	}
	_ = r.Update(ctx, &corev1.Secret{}) // want `on every pass`
}
