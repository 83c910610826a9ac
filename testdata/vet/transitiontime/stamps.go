package transitiontime

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "example.com/vet/conditionapi"
)

func stampAlways(b *api.Backup, status corev1.ConditionStatus) {
	if c := b.Status.Find("Ready"); c != nil {
		c.Status = status
		c.LastTransitionTime = metav1.Now() // want "sets lastTransitionTime to now whether or not the status changed"
	}
}

func touch(c *metav1.Condition) {
	c.LastTransitionTime = metav1.Now() // want "whether or not the status changed"
}

func stampInHelper(c *api.Cluster) {
	for i := range c.Status.Conditions {
		touch(&c.Status.Conditions[i])
	}
}

func stampCopies(b *api.Backup) {
	now := metav1.Time{Time: time.Now()}
	var next []api.Condition
	for _, c := range b.Status.Conditions {
		c.Status = corev1.ConditionUnknown
		c.LastTransitionTime = now // want "whether or not the status changed"
		next = append(next, c)
	}
	b.Status.Conditions = next
}

func stampUnobserved(b *api.Backup, observed map[api.ConditionType]api.Condition) {
	var next []api.Condition
	for _, c := range b.Status.Conditions {
		if seen, ok := observed[c.Type]; !ok {
			c.Status = corev1.ConditionUnknown
			c.LastTransitionTime = metav1.Now() // want "whether or not the status changed"
		} else if seen.Status != c.Status {
			c.Status, c.LastTransitionTime = seen.Status, metav1.Now()
		}
		next = append(next, c)
	}
	b.Status.Conditions = next
}

func stampOnChange(b *api.Backup, status corev1.ConditionStatus) {
	if c := b.Status.Find("Ready"); c != nil {
		if c.Status != status {
			c.LastTransitionTime = metav1.Now()
		}
		c.Status = status
	}
}

func Inverted(c *api.Condition, status corev1.ConditionStatus) {
	if c.Status == status {
		c.LastTransitionTime = metav1.Now() // want "when the status is the same"
	}
	c.Status = status
}

func AssignedFirst(b *api.Backup, next api.Condition) {
	if c := b.Status.Find(next.Type); c != nil {
		c.Status = next.Status // want "assigns the status before it is compared"
		if next.Status != c.Status {
			c.LastTransitionTime = metav1.Now()
		}
	}
}

func Upsert(s *api.BackupStatus, next api.Condition) {
	next.LastTransitionTime = metav1.Now()
	if old := s.Find(next.Type); old != nil {
		*old = next // want "whether or not the status changed"
		return
	}
	s.Conditions = append(s.Conditions, next)
}

func stampOnFlag(b *api.Backup, status corev1.ConditionStatus) {
	c := b.Status.Find("Ready")
	if c == nil {
		return
	}
	changed := false
	if c.Status != status {
		c.Status = status
		changed = true
	}
	if changed {
		c.LastTransitionTime = metav1.Now()
	}
}

func differs(a, b api.Condition) bool {
	return a.Status != b.Status || a.Reason != b.Reason
}

func stampOnReason(conditions []api.Condition, next api.Condition) {
	for i, c := range conditions {
		if c.Type == next.Type && differs(c, next) {
			conditions[i].Status = next.Status
			conditions[i].LastTransitionTime = metav1.Now() // strict "also when only the reason or message changed"
		}
	}
}

func stampWithinWiderTest(conditions []api.Condition, next api.Condition) {
	for i, c := range conditions {
		if c.Type == next.Type && differs(c, next) {
			if c.Status != next.Status {
				conditions[i].LastTransitionTime = metav1.Now()
			}
			conditions[i].Status, conditions[i].Reason = next.Status, next.Reason
		}
	}
}

func stampCopyForSetter(c *api.Cluster) {
	for _, old := range c.Status.Conditions {
		old.LastTransitionTime = metav1.Now()
		old.Status = metav1.ConditionUnknown
		meta.SetStatusCondition(&c.Status.Conditions, old)
	}
}

func stampNewEntry(b *api.Backup) {
	c := b.Status.Find("Ready")
	if c == nil {
		b.Status.Conditions = append(b.Status.Conditions, api.Condition{Type: "Ready"})
		b.Status.Conditions[len(b.Status.Conditions)-1].LastTransitionTime = metav1.Now()
	}
}

func stampAdditions(conditions []api.Condition, updates ...api.Condition) []api.Condition {
	for i, update := range updates {
		add := true
		for _, old := range conditions {
			if old.Type == update.Type {
				add = false
			}
		}
		if add {
			updates[i].LastTransitionTime = metav1.Now()
			conditions = append(conditions, updates[i])
		}
	}
	return conditions
}

func flip(c *api.Cluster) {
	if ready := meta.FindStatusCondition(c.Status.Conditions, "Ready"); ready != nil {
		ready.Status = metav1.ConditionFalse // want "changes the status of a stored condition and leaves its lastTransitionTime"
	}
}

func flipBeforeSetter(c *api.Cluster) {
	if ready := meta.FindStatusCondition(c.Status.Conditions, "Ready"); ready != nil {
		ready.Status = metav1.ConditionFalse // want "leaves its lastTransitionTime"
		meta.SetStatusCondition(&c.Status.Conditions, *ready)
	}
}

func flipCopyForSetter(b *api.Backup) {
	if c := b.Status.Get("Ready"); c != nil {
		c.Status = corev1.ConditionFalse
		b.Status.Set(*c)
	}
}

func flipBuilt() []api.Condition {
	conditions := []api.Condition{api.NewCondition("Ready", corev1.ConditionFalse, "")}
	conditions[0].Status = corev1.ConditionTrue
	return conditions
}

func suppressed(b *api.Backup) {
	if c := b.Status.Find("Ready"); c != nil {
		c.LastTransitionTime = metav1.Now() //statusvet:ignore transitiontime the time serves as a heartbeat
	}
}
