package conditionlist

import (
	"slices"
	"sort"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "example.com/vet/conditionapi"
	"example.com/vet/conditionlist/helper"
)

func first(job *batchv1.Job) bool {
	return len(job.Status.Conditions) > 0 &&
		job.Status.Conditions[0].Type == batchv1.JobComplete && // want "picks a condition by its position"
		job.Status.Conditions[0].Status == corev1.ConditionTrue
}

func last(c *api.Cluster) metav1.ConditionStatus {
	return c.Status.Conditions[len(c.Status.Conditions)-1].Status // want "picks a condition by its position"
}

func filledByHand(b *api.Backup) corev1.ConditionStatus {
	return b.Status.Conditions[0].Status // strict "picks a condition by its position"
}

func indexFromSearch(c *api.Cluster) string {
	if i := slices.IndexFunc(c.Status.Conditions, func(c metav1.Condition) bool { return c.Type == "Ready" }); i >= 0 {
		return c.Status.Conditions[i].Reason
	}
	return ""
}

func newest(pod *corev1.Pod) string {
	conditions := pod.Status.Conditions
	sort.Slice(conditions, func(i, j int) bool {
		return conditions[j].LastTransitionTime.Before(&conditions[i].LastTransitionTime)
	})
	return conditions[0].Reason
}

func positionInBuiltList() []metav1.Condition {
	conditions := []metav1.Condition{ready()}
	conditions[0].Reason = "Other"
	return conditions
}

func editCopy(c *api.Cluster) {
	for _, old := range c.Status.Conditions {
		if old.Type == "Ready" {
			old.Status = metav1.ConditionFalse // want "edits a copy of a condition that is then dropped"
			old.Reason = "Stopped"
			println(old.Type)
		}
	}
}

func editCopyInCallee(c *api.Cluster) {
	for _, old := range c.Status.Conditions {
		helper.Retract(&old) // want "edits a copy"
	}
}

func editFoundCopy(b *api.Backup) {
	if c := b.Status.Get("Ready"); c != nil {
		c.Message = "stopped" // want "edits a copy"
	}
	if c := b.Status.Find("Ready"); c != nil {
		c.Message = "stopped"
	}
}

func copyWrittenBack(c *api.Cluster) {
	for i, old := range c.Status.Conditions {
		old.Reason = "Stopped"
		c.Status.Conditions[i] = old
	}
}

func unchecked(c *api.Cluster, b *api.Backup) []string {
	healthy := meta.FindStatusCondition(c.Status.Conditions, "Healthy") // want "FindStatusCondition returns nil when Healthy is absent"
	return []string{
		healthy.Reason,
		healthy.Message,
		b.Status.Find("Failed").Reason, // want "Find returns nil when Failed is absent"
		helper.Describe(meta.FindStatusCondition(c.Status.Conditions, "Scaled")), // want "returns nil when Scaled is absent"
	}
}

func notTrue(c *api.Cluster) string {
	if meta.IsStatusConditionTrue(c.Status.Conditions, "Scaled") {
		return ""
	}
	return meta.FindStatusCondition(c.Status.Conditions, "Scaled").Reason // want "returns nil when Scaled is absent"
}

func checked(c *api.Cluster) string {
	if found := meta.FindStatusCondition(c.Status.Conditions, "Healthy"); found != nil {
		return found.Reason
	}
	if found := meta.FindStatusCondition(c.Status.Conditions, "Scaled"); helper.IsTrue(found) {
		return found.Reason
	}
	if meta.IsStatusConditionFalse(c.Status.Conditions, "Synced") {
		return meta.FindStatusCondition(c.Status.Conditions, "Synced").Reason
	}
	meta.SetStatusCondition(&c.Status.Conditions, ready())
	return meta.FindStatusCondition(c.Status.Conditions, "Ready").Reason + setByCaller(c)
}

func setByCaller(c *api.Cluster) string {
	return meta.FindStatusCondition(c.Status.Conditions, "Ready").Message
}

func droppedList(b *api.Backup, c *api.Cluster) {
	api.Merged(b.Status.Conditions, api.Condition{Type: "Ready"}) // want "Merged returns the new list of conditions, which is dropped"
	api.Without(b.Status.Conditions, "Ready")                     // want "Without returns the new list"
	b.Status.Conditions = api.Without(b.Status.Conditions, "Ready")
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}
