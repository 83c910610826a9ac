// Package v1 has kinds whose times are not of the metav1 types.
//
// +groupName=wrapped.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statuskit/statuskit/test/gen/api/common"
)

// Volatile has conditions shaped like Knative's.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +statusgen:rollout
type Volatile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status VolatileStatus `json:"status,omitempty"`
}

type VolatileStatus struct {
	Conditions []VolatileCondition `json:"conditions,omitempty"`
}

type VolatileCondition struct {
	Type               string `json:"type"`
	Status             string `json:"status"`
	LastTransitionTime Held   `json:"lastTransitionTime,omitempty"`
	Reason             string `json:"reason,omitempty"`
	Message            string `json:"message,omitempty"`
}

// Held has a time in a field.
//
// +kubebuilder:validation:Type=string
type Held struct {
	Time metav1.Time `json:",inline"`
}

// MarshalJSON writes the time.
func (h Held) MarshalJSON() ([]byte, error) { return h.Time.MarshalJSON() }

// UnmarshalJSON reads the time.
func (h *Held) UnmarshalJSON(data []byte) error { return h.Time.UnmarshalJSON(data) }

// Stamped has a time of each other sort.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Stamped struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status StampedStatus `json:"status,omitempty"`
}

type StampedStatus struct {
	Phase string `json:"phase,omitempty"`
	// +statusgen:since:of=phase
	PhaseSince common.Instant `json:"phaseSince,omitempty"`

	Conditions []StampedCondition `json:"conditions,omitempty"`
}

type StampedCondition struct {
	Type               string    `json:"type"`
	Status             string    `json:"status"`
	Message            string    `json:"message,omitempty"`
	LastTransitionTime *Embedded `json:"lastTransitionTime,omitempty"`
	LastProbeTime      Defined   `json:"lastProbeTime"`
	LastUpdateTime     string    `json:"lastUpdateTime"`
}

// Embedded has the methods of its time.
//
// +kubebuilder:validation:Type=string
type Embedded struct {
	metav1.Time `json:",inline"`
}

// Defined has the JSON of time.Time, whose zero is not null.
//
// +kubebuilder:object:generate=false
type Defined metav1.Time

// DeepCopyInto copies d.
func (d *Defined) DeepCopyInto(out *Defined) { *out = *d }
