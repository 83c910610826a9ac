package transitiontime

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
	"example.com/vet/transitiontime/helper"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	b, c := &api.Backup{}, &api.Cluster{}
	if err := r.Get(ctx, req.NamespacedName, b); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return reconcile.Result{}, err
	}
	switch len(req.Name) {
	case 0:
		replaceList(b)
	case 1:
		replaceByBuilder(b)
	case 2:
		removeAndSet(c)
	case 3:
		removeThenFail(c, req.Namespace)
	case 4:
		initialise(c)
	case 5:
		restart(b)
	case 6:
		rebuildByHand(b, api.Condition{Type: "Ready", Status: corev1.ConditionTrue})
	case 7:
		wipeWithStatus(c)
	case 8:
		wipeAndPutBack(c)
	case 9:
		rebuildList(c)
	case 10:
		deleteAndAppend(c)
	case 11:
		replaceKeepingTime(b)
	case 12:
		replaceEmptyList(b)
	case 13:
		replaceOnChange(b)
	case 14:
		replaceInPhase(b)
	case 15:
		overwrite(c)
	case 16:
		filterAndAppend(b)
	case 17:
		carelessHelper(c)
	case 18:
		carefulSetters(b, c)
	case 19:
		wipe(c)
	case 20:
		wipeInHelper(c)
	case 21:
		wipeDuringDeletion(c)
	case 22:
		rebuild(c)
	case 23:
		collect(c)
	case 24:
		b.Status = mergeWithNothing()
	}
	return reconcile.Result{}, r.Status().Update(ctx, b)
}

type Restorer struct{ client.Client }

func (r *Restorer) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	c := &api.Cluster{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return reconcile.Result{}, err
	}
	wipeAndRestore(c)
	setAfterRestore(c)
	return reconcile.Result{}, r.Status().Update(ctx, c)
}

func ready() metav1.Condition {
	return metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Fine", LastTransitionTime: metav1.Now()}
}

func replaceList(b *api.Backup) {
	b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionTrue, "")} // want `dated now at conditionapi/types.go:\d+`
}

func allConditions() []api.Condition {
	return []api.Condition{api.NewCondition("Ready", corev1.ConditionTrue, "")}
}

func replaceByBuilder(b *api.Backup) {
	b.Status = api.BackupStatus{Conditions: allConditions()} // want "whether or not the status changed"
}

func removeAndSet(c *api.Cluster) {
	meta.RemoveStatusCondition(&c.Status.Conditions, "Ready")
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue}) // want `stores a condition that was removed at lists.go:\d+`
}

func removeThenFail(c *api.Cluster, problem string) {
	meta.RemoveStatusCondition(&c.Status.Conditions, "Ready")
	if problem != "" {
		meta.SetStatusCondition(&c.Status.Conditions, ready()) // want `stores a condition that was removed at lists.go:\d+`
	}
}

func initialise(c *api.Cluster) {
	if c.Status.Conditions == nil {
		c.Status.Conditions = []metav1.Condition{}
		c.Status.Conditions = append(c.Status.Conditions, ready())
		return
	}
	c.Status.Conditions[len(c.Name)].Message = ""
}

func restart(b *api.Backup) {
	if b.Status.Phase != "Starting" && b.Status.Phase != "Running" {
		b.Status.Phase = "Starting"
		b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionFalse, "")} // strict "whether or not the status changed"
	}
}

func rebuildByHand(b *api.Backup, next api.Condition) {
	found := false
	var conditions []api.Condition
	for _, c := range b.Status.Conditions {
		if c.Type == next.Type {
			if c.Status != next.Status {
				c.Status, c.LastTransitionTime = next.Status, metav1.Now()
			}
			if c.Reason != next.Reason {
				c.Reason = next.Reason
			}
			found = true
		}
		conditions = append(conditions, c)
	}
	if !found {
		conditions = append(conditions, api.NewCondition(next.Type, next.Status, next.Reason))
	}
	b.Status.Conditions = conditions
}

func since(old []api.Condition) metav1.Time {
	for _, c := range old {
		if c.Type == "Ready" && c.Status == corev1.ConditionTrue {
			return c.LastTransitionTime
		}
	}
	return metav1.Now()
}

func replaceKeepingTime(b *api.Backup) {
	b.Status.Conditions = []api.Condition{{Type: "Ready", Status: corev1.ConditionTrue, LastTransitionTime: since(b.Status.Conditions)}}
}

func replaceEmptyList(b *api.Backup) {
	if len(b.Status.Conditions) == 0 {
		b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionUnknown, "")}
	}
}

func replaceOnChange(b *api.Backup) {
	if !b.Status.IsTrue("Ready") {
		b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionTrue, "")}
	}
}

func replaceInPhase(b *api.Backup) {
	if b.Status.Phase == "Uploading" {
		b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionFalse, "")} // strict "whether or not the status changed"
	}
}

func overwrite(c *api.Cluster) {
	next := ready()
	for i, old := range c.Status.Conditions {
		if old.Type == next.Type {
			c.Status.Conditions[i] = next // want "whether or not the status changed"
			return
		}
	}
	c.Status.Conditions = append(c.Status.Conditions, next)
}

func filterAndAppend(b *api.Backup) {
	b.Status.Conditions = append(api.Without(b.Status.Conditions, "Ready"), api.NewCondition("Ready", corev1.ConditionTrue, "")) // want `stores a condition that was removed at lists.go:\d+`
}

func carelessHelper(c *api.Cluster) {
	helper.Put(&c.Status.Conditions, ready()) // want `helper.go:\d+.*whether or not the status changed`
	helper.Put(&c.Status.Conditions, ready())
}

func carefulSetters(b *api.Backup, c *api.Cluster) {
	meta.SetStatusCondition(&c.Status.Conditions, ready())
	b.Status.Set(api.NewCondition("Ready", corev1.ConditionTrue, ""))
	b.Status.Conditions = api.Merged(b.Status.Conditions, api.NewCondition("Ready", corev1.ConditionTrue, ""))
}

func wipe(c *api.Cluster) {
	c.Status.Conditions = nil // want `empties the conditions before they are set at lists.go:\d+`
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}

func wipeWithStatus(c *api.Cluster) {
	c.Status = api.ClusterStatus{Phase: "Running"} // want "empties the conditions"
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}

func wipeAndPutBack(c *api.Cluster) {
	saved := c.Status.Conditions
	c.Status.Conditions = nil
	for _, old := range saved {
		meta.SetStatusCondition(&c.Status.Conditions, old)
	}
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}

func wipeInHelper(c *api.Cluster) {
	manager := &helper.Manager{Object: c}
	manager.Reset() // want `helper.go:\d+.*empties the conditions`
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}

func wipeDuringDeletion(c *api.Cluster) {
	if !c.DeletionTimestamp.IsZero() {
		c.Status.Conditions = nil
		meta.SetStatusCondition(&c.Status.Conditions, ready())
	}
}

func wipeAndRestore(c *api.Cluster) {
	saved := slices.Clone(c.Status.Conditions)
	defer func() { helper.Restore(c.Status.Conditions, saved) }()
	c.Status.Conditions = nil
	meta.SetStatusCondition(&c.Status.Conditions, ready())
}

func setAfterRestore(c *api.Cluster) {
	saved := slices.Clone(c.Status.Conditions)
	defer func() {
		helper.Restore(c.Status.Conditions, saved)
		meta.SetStatusCondition(&c.Status.Conditions, ready()) // want "after the saved times were restored"
	}()
	c.Status.Conditions = nil
}

func rebuild(c *api.Cluster) {
	status := api.ClusterStatus{Phase: "Running"}
	meta.SetStatusCondition(&status.Conditions, ready()) // want "is handed the empty list of a new status"
	c.Status = status
}

func rebuildList(c *api.Cluster) {
	var next []metav1.Condition
	meta.SetStatusCondition(&next, ready()) // want "is handed the empty list"
	c.Status.Conditions = next
}

func deleteAndAppend(c *api.Cluster) {
	c.Status.Conditions = slices.DeleteFunc(c.Status.Conditions, func(old metav1.Condition) bool { return old.Type == "Ready" })
	c.Status.Conditions = append(c.Status.Conditions, ready()) // want `stores a condition that was removed at lists.go:\d+`
}

func collect(c *api.Cluster) {
	var next []metav1.Condition
	meta.SetStatusCondition(&next, ready())
	for _, condition := range next {
		meta.SetStatusCondition(&c.Status.Conditions, condition)
	}
}

func mergeWithNothing() api.BackupStatus {
	status := api.BackupStatus{Phase: "Done"}
	status.Conditions = api.Merged(status.Conditions, api.NewCondition("Ready", corev1.ConditionTrue, "")) // want "is handed the empty list of a new status"
	return status
}

func newObject() *api.Backup {
	b := &api.Backup{}
	b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionUnknown, "")}
	return b
}
