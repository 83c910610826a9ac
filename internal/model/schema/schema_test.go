package schema_test

import (
	"go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/statuskit/statuskit/internal/model/irtest"
	"github.com/statuskit/statuskit/internal/model/schema"
)

func TestRead(t *testing.T) {
	pkg := irtest.Build(t, strings.ReplaceAll(`
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

// A Widget has its markers above its doc comment.
type Widget struct {
	// +kubebuilder:default=3
	Replicas *int 'json:"replicas"'
	// +kubebuilder:default:=true
	Enabled bool 'json:"enabled,omitempty"'
	// +kubebuilder:default=true
	AlwaysSent bool 'json:"alwaysSent"'
	// +default=0
	Zero int 'json:"zero,omitempty"'
	// +required
	// +kubebuilder:validation:MaxLength=8
	Reason Word 'json:"reason,omitempty"'
}

// +kubebuilder:resource:scope=Cluster
type Gadget struct{}

// +genclient
type Plain struct{}

// +kubebuilder:validation:Enum=Up;"Down"
// +kubebuilder:validation:MaxLength=4
type Word string`, "'", "`"))
	read := schema.Read(pkg.Files, pkg.Info)
	got := map[string]schema.Markers{}
	for object, markers := range read {
		got[object.Name()] = markers
	}
	want := map[string]schema.Markers{
		"Widget":   {CRD: true, Subresource: true},
		"Gadget":   {CRD: true},
		"Replicas": {Defaulted: true},
		"Enabled":  {Defaulted: true},
		"Reason":   {Limits: &schema.Limits{MaxLength: 8, Required: true}},
		"Word":     {Limits: &schema.Limits{Enum: []string{"Up", "Down"}, MaxLength: 4}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	widget := pkg.Types.Scope().Lookup("Widget").Type().Underlying().(*types.Struct)
	limits := schema.Schema(func(object types.Object) schema.Markers { return read[object] }).Limits(widget, widget.NumFields()-1)
	if want := (schema.Limits{Enum: []string{"Up", "Down"}, MaxLength: 8, Required: true, OmitEmpty: true}); !reflect.DeepEqual(limits, want) {
		t.Errorf("a field and its type together: got %+v, want %+v", limits, want)
	}
}
