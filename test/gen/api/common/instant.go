package common

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Instant keeps its time to itself.
//
// +kubebuilder:validation:Type=string
// +kubebuilder:object:generate=false
type Instant struct{ at metav1.MicroTime }

// NewInstant wraps t.
func NewInstant(t time.Time) Instant { return Instant{metav1.NewMicroTime(t)} }

// MarshalJSON writes the time.
func (i Instant) MarshalJSON() ([]byte, error) { return json.Marshal(i.at) }

// UnmarshalJSON reads the time.
func (i *Instant) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &i.at) }

// DeepCopyInto copies i.
func (i *Instant) DeepCopyInto(out *Instant) { *out = *i }
