package load

import (
	"errors"
	"slices"
	"strings"
	"sync"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"
)

// checkedMarkers are those of controller-tools in which a mistake is an error.
// The others are read leniently: a mistake there is for controller-gen to report.
var checkedMarkers = []string{
	"groupName", "versionName", "kubebuilder:skip", "kubebuilder:subresource:status",
	"optional", "k8s:optional", "kubebuilder:validation:Optional",
	"required", "k8s:required", "kubebuilder:validation:Required",
	"nullable", "default", "kubebuilder:default", "kubebuilder:validation:Schemaless",
	"listType", "k8s:listType", "listMapKey", "k8s:listMapKey",
	"kubebuilder:validation:MinLength", "kubebuilder:validation:MaxLength",
	"kubebuilder:validation:Pattern", "kubebuilder:validation:Enum", "kubebuilder:validation:Minimum",
}

// newRegistry returns the markers to collect.
func newRegistry() (*markers.Registry, error) {
	registry := &markers.Registry{}
	var errs []error
	for _, definition := range crdmarkers.AllDefinitions {
		switch {
		case slices.Contains(checkedMarkers, definition.Name):
			errs = append(errs, registry.Register(definition.Definition))
		case !strings.HasPrefix(definition.Name, crdmarkers.ValidationItemsPrefix): // a writer sends entries as they are
			errs = append(errs, registry.Define(definition.Name, definition.Target, unparsed("")))
		}
	}
	for _, name := range []string{"genclient", "genclient:noStatus"} {
		errs = append(errs, registry.Define(name, markers.DescribesType, unparsed("")))
	}
	return registry, errors.Join(errs...)
}

// unparsed is the text of a marker. The collector gives up on a whole package
// for one marker that does not parse, so it gets these to collect.
type unparsed string

// ParseMarker accepts any arguments.
func (u *unparsed) ParseMarker(_, name, arguments string) error {
	if *u = unparsed("+" + name); arguments != "" {
		*u += unparsed("=" + arguments)
	}
	return nil
}

var crdRegistry = sync.OnceValue(func() *markers.Registry {
	registry := &markers.Registry{}
	_ = crdmarkers.Register(registry) // fails only for a definition that newRegistry has reported
	return registry
})

// parse returns the value that controller-gen gives the marker, or nil.
func (u unparsed) parse(target markers.TargetType) any {
	definition := crdRegistry().Lookup(string(u), target)
	if definition == nil {
		return nil
	}
	value, err := definition.Parse(string(u))
	if err != nil {
		return nil
	}
	return value
}
