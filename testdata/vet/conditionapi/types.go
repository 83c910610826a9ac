// Package conditionapi declares the kinds that the condition rules' fixtures share.
package conditionapi

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Cluster has standard conditions.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ClusterSpec   `json:"spec,omitempty"`
	Status            ClusterStatus `json:"status,omitempty"`
}

type ClusterSpec struct {
	Timeout metav1.Duration `json:"timeout,omitempty"`
}

type ClusterStatus struct {
	Phase      string             `json:"phase,omitempty"`
	Started    metav1.Time        `json:"started,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (c *Cluster) DeepCopyObject() runtime.Object {
	out := *c
	c.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = append([]metav1.Condition(nil), c.Status.Conditions...)
	return &out
}

func (c *Cluster) GetConditions() []metav1.Condition { return c.Status.Conditions }

func (c *Cluster) SetConditions(conditions []metav1.Condition) { c.Status.Conditions = conditions }

// A Backup has conditions of its own.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            BackupStatus `json:"status,omitempty"`
}

type BackupStatus struct {
	Phase      string      `json:"phase,omitempty"`
	Conditions []Condition `json:"conditions,omitempty"`
}

func (b *Backup) DeepCopyObject() runtime.Object {
	out := *b
	b.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = append([]Condition(nil), b.Status.Conditions...)
	return &out
}

// +kubebuilder:validation:Enum=Ready;Degraded;Failed;"UploadError"
type ConditionType string

type Condition struct {
	Type               ConditionType          `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime,omitempty"`
	//+kubebuilder:validation:Pattern=`^[A-Z][A-Za-z]*$`
	// +kubebuilder:validation:MaxLength=16
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// NewCondition stamps the current time.
func NewCondition(t ConditionType, status corev1.ConditionStatus, reason string) Condition {
	return Condition{Type: t, Status: status, Reason: reason, LastTransitionTime: metav1.Now()}
}

// Find returns a pointer into the list, or nil.
func (s *BackupStatus) Find(t ConditionType) *Condition {
	for i := range s.Conditions {
		if s.Conditions[i].Type == t {
			return &s.Conditions[i]
		}
	}
	return nil
}

// Get returns a pointer to a copy, or nil.
func (s *BackupStatus) Get(t ConditionType) *Condition {
	for _, c := range s.Conditions {
		if c.Type == t {
			return &c
		}
	}
	return nil
}

func (s *BackupStatus) IsTrue(t ConditionType) bool {
	c := s.Find(t)
	return c != nil && c.Status == corev1.ConditionTrue
}

// Set keeps the old time unless the status changes.
func (s *BackupStatus) Set(c Condition) {
	old := s.Find(c.Type)
	if old == nil {
		s.Conditions = append(s.Conditions, c)
		return
	}
	if old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
	}
	*old = c
}

// Without returns the list less one type.
func Without(conditions []Condition, t ConditionType) []Condition {
	var kept []Condition
	for _, c := range conditions {
		if c.Type != t {
			kept = append(kept, c)
		}
	}
	return kept
}

// Merged is Set for a list that is passed by value.
func Merged(conditions []Condition, c Condition) []Condition {
	for _, old := range conditions {
		if old.Type == c.Type && old.Status == c.Status {
			c.LastTransitionTime = old.LastTransitionTime
		}
	}
	return append(Without(conditions, c.Type), c)
}
