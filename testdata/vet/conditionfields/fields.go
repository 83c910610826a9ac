package conditionfields

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "example.com/vet/conditionapi"
	"example.com/vet/conditionfields/helper"
)

func standard(c *api.Cluster, name string) {
	helper.Set(c, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue})                     // want `reason is empty`
	helper.Set(c, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "All good"}) // want `reason "All good" must match`
	helper.Set(c, metav1.Condition{Type: "Is Ready", Status: metav1.ConditionTrue, Reason: "Fine"})  // want `type "Is Ready" must match`
	helper.Set(c, metav1.Condition{Type: "Ready", Status: "true", Reason: "Fine"})                   // want `status "true" must be one of True, False, Unknown`
	helper.Set(c, helper.New("Ready", metav1.ConditionUnknown, "", ""))                              // want `reason is empty`
	helper.NotReady(c, "not-ready", "")                                                              // want `reason "not-ready" must match`
	helper.NotReady(c, fmt.Sprintf("Waiting for %s", name), "")                                      // want `reason "Waiting for %s" must match`
	helper.NotReady(c, fmt.Sprintf("%sMissing", name), "")
	helper.NotReady(c, name, "")
	helper.Set(c, metav1.Condition{Type: "example.com/Ready", Status: metav1.ConditionTrue, Reason: "A_b:c,D"})
	helper.SetWithDefault(c, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue})
}

func fromBool(c *api.Cluster, up bool) {
	helper.Set(c, helper.New("Ready", metav1.ConditionStatus(fmt.Sprint(up)), "Seen", "")) // want `status "true" must be one of`
}

func filledInLater(c *api.Cluster, phase string) {
	ready := metav1.Condition{Type: "Ready"}
	switch phase {
	case "Up":
		ready.Status, ready.Reason = metav1.ConditionTrue, "Up"
	case "Down":
		ready.Status, ready.Reason = metav1.ConditionFalse, "Down"
	}
	helper.Set(c, ready)
}

type refusal struct{ reason string }

func (r refusal) Error() string { return r.reason }

func validate(name string) (reason string, err error) {
	if name == "" {
		return "NoName", errors.New("no name")
	}
	return "", nil
}

func reasonOfError(c *api.Cluster) {
	reason, err := validate(c.Name)
	var refused refusal
	if errors.As(err, &refused) {
		helper.NotReady(c, refused.reason, "")
	} else if err != nil {
		helper.NotReady(c, reason, err.Error())
	}
}

func collected(c *api.Cluster) (parts []metav1.Condition) {
	return append(parts, metav1.Condition{Type: "part one", Status: metav1.ConditionTrue, Reason: "Fine", ObservedGeneration: c.Generation})
}

func onlyCompared(c *api.Cluster) bool {
	wanted := []metav1.Condition{{Type: "Ready", Status: metav1.ConditionTrue}}
	return slices.Equal(c.Status.Conditions, wanted)
}

func ownMarkers(b *api.Backup) {
	b.Status.Set(api.NewCondition("Ready", corev1.ConditionTrue, ""))
	b.Status.Set(api.NewCondition("UploadError", corev1.ConditionTrue, "Denied"))
	b.Status.Set(api.NewCondition("Paused", corev1.ConditionTrue, ""))                    // want `type "Paused" must be one of Ready, Degraded, Failed, UploadError`
	b.Status.Set(api.NewCondition("Ready", corev1.ConditionTrue, "lower"))                // want `reason "lower" must match`
	b.Status.Set(api.NewCondition("Ready", corev1.ConditionTrue, "FarTooLongForThisOne")) // want `must have a length of at most 16`
}

func noMarkers(pod *corev1.Pod) {
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: "Gate", Status: corev1.ConditionTrue, Reason: "any text"}) // strict "no observedGeneration"
}

func errorText(c *api.Cluster, b *api.Backup, err error) {
	var reason string
	if err != nil {
		reason = err.Error()
	}
	b.Status.Set(api.NewCondition("Ready", corev1.ConditionFalse, reason)) // want "error text as its reason"
	helper.NotReady(c, fmt.Sprintf("%v", err), "")                         // want "error text as its reason"
	helper.NotReady(c, "Failed:"+err.Error(), "")                          // want "error text as its reason"
	helper.NotReady(c, classify(err), err.Error())
}

func classify(err error) string {
	if strings.Contains(err.Error(), "timeout") {
		return "Timeout"
	}
	return "Failed"
}

func times(c *api.Cluster) {
	helper.NotReady(c, "Waiting", "checked at "+time.Now().Format(time.RFC3339))            // want "current time"
	helper.NotReady(c, "Waiting", fmt.Sprintf("for %s", time.Since(c.Status.Started.Time))) // want "current time"
	helper.NotReady(c, "Waiting", fmt.Sprintf("since %s", c.Status.Started.Format(time.RFC3339)))
	helper.NotReady(c, "Waiting", fmt.Sprintf("up to %s", c.Spec.Timeout.Duration))
	if time.Since(c.Status.Started.Time) > c.Spec.Timeout.Duration {
		helper.NotReady(c, "TimedOut", "took too long")
	}
}

func age(since metav1.Time) string { return time.Since(since.Time).Round(time.Second).String() }

func commit(at time.Time) (string, error) { return fmt.Sprint(at.IsZero()), nil }

func throughHelpers(c *api.Cluster) {
	helper.NotReady(c, "Waiting", "for "+age(c.Status.Started)) // want "current time"
	if _, err := commit(time.Now()); err != nil {
		helper.NotReady(c, "Failed", err.Error())
	}
}

func atTransition(c *api.Cluster) {
	if meta.IsStatusConditionTrue(c.Status.Conditions, "Ready") {
		helper.NotReady(c, "Stopped", "after "+age(c.Status.Started)) // strict "current time"
	}
}

func recordedOnce(c *api.Cluster) {
	if c.Status.Started.IsZero() {
		c.Status.Started = metav1.Now()
	}
	helper.NotReady(c, "Waiting", fmt.Sprintf("since %s", c.Status.Started))
}

func encode(issues []string) (string, error) {
	data, err := json.Marshal(issues)
	return string(data), err
}

func risky(c *api.Cluster, issues []string) {
	meta.SetStatusCondition(&c.Status.Conditions, helper.New("Ready", metav1.ConditionTrue, "Fine", "")) // strict "no observedGeneration"
	if message, err := encode(issues); err == nil {
		helper.NotReady(c, "Issues", message) // strict "JSON in its message"
	}
}
