// Package v1 has a kind whose rules come from every place that controller-gen reads.
//
// +groupName=rules.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/statuskit/statuskit/test/gen/api/common"
)

// Picky has optional fields that lack omitempty.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Picky struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status PickyStatus `json:"status,omitempty"`
}

type PickyStatus struct {
	NoZeros `json:",inline"`
	Zeros   `json:",inline"`

	// Hiding has the markers of the field that it hides.
	// +optional
	Hiding string `json:"hidden"`
	// Loose is inline to controller-gen, and a field called Loose to encoding/json.
	Loose Loose `json:",inline"`

	Teams  Teams            `json:"teams,omitempty"`
	ByZone map[string]Teams `json:"byZone,omitempty"`
	// +k8s:listType=map
	// +k8s:listMapKey=name
	Guests []Member `json:"guests,omitempty"`
	// +default={"name":"nobody"}
	Lead *Member `json:"lead,omitempty"`
	// +kubebuilder:default={}
	Idle []Member `json:"idle,omitempty"`

	Conditions []PickyCondition `json:"conditions,omitempty"`
}

// NoZeros has fields that are not valid at their zero values.
type NoZeros struct {
	// +optional
	Color Color `json:"color"`
	// +optional
	Shade Shade `json:"shade"`
	// +optional
	Foreign Foreign `json:"foreign"`
	// +optional
	ForeignAlias common.Label `json:"foreignAlias"`
	// +optional
	Word Word `json:"word"`
	// +optional
	// +k8s:minimum=1 # at least one
	Least int32 `json:"least"`
	// +optional
	// +k8s:maximum=-1
	Most int32 `json:"most"`
	// +optional
	// +kubebuilder:validation:ExclusiveMinimum=true
	Above Count `json:"above"`
	// +optional
	// +kubebuilder:validation:Maximum=0
	// +kubebuilder:validation:ExclusiveMaximum=true
	Below float64 `json:"below"`
	// +optional
	// +kubebuilder:validation:Enum=1;2
	Choice int32 `json:"choice"`
	// +optional
	// +kubebuilder:validation:Enum=true
	Agreed bool `json:"agreed"`
	// +optional
	// +kubebuilder:validation:Format=date-time
	Date string `json:"date"`
	// +optional
	// +kubebuilder:validation:Format=ipv4
	Address string `json:"address"`
	// +kubebuilder:validation:Enum=http;80
	Port intstr.IntOrString `json:"port,omitempty"`
	// +optional
	// +kubebuilder:validation:MinLength=2
	Hidden string `json:"hidden"`
}

// Zeros has fields whose markers let their zero values pass.
type Zeros struct {
	// +optional
	Count Count `json:"count"`
	// +optional
	// +kubebuilder:validation:MultipleOf=2
	Even int32 `json:"even"`
	// +optional
	// +kubebuilder:validation:Format=password
	Secret string `json:"secret"`
	// +optional
	// +kubebuilder:validation:Format=unheard-of
	Free string `json:"free"`
	// +optional
	Nickname Nickname `json:"nickname"`
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^[0-9]+%$`
	Share intstr.IntOrString `json:"share"`
}

// +k8s:enum
type Color string

const (
	Red  Color = "Red"
	Blue Color = "Blue"
)

type (
	Shade   Color
	Foreign common.Name
	Plain   string
)

// +kubebuilder:validation:MinLength=1
type Word = string

// Nickname has a marker that controller-gen does not see from this package.
//
// +kubebuilder:validation:MinLength=1
type Nickname = Plain

// +kubebuilder:validation:Minimum=0
type Count int32

type Loose struct {
	Note string `json:"note,omitempty"`
}

// +listType=map
// +listMapKey=name
type Members []Member

type Teams Members

type Member struct {
	// +k8s:required
	Name string `json:"name,omitempty"`
	Role string `json:"role,omitempty"`
}

type PickyCondition struct {
	Type   Shade  `json:"type"`
	Status string `json:"status"`
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=100
	Reason  Foreign `json:"reason,omitempty"`
	Message Foreign `json:"message,omitempty"`
}
