package gen

import (
	"fmt"

	"golang.org/x/mod/semver"
)

const apimachinery = "k8s.io/apimachinery"

// The oldest releases with which the output compiles.
const (
	oldestApimachinery      = "v0.23" // brought PatchOptions.FieldValidation
	oldestControllerRuntime = "v0.14" // brought Client.SubResource
)

// clients returns which client libraries to emit code for, given the -client flag.
func (d destination) clients(flag string) (withControllerRuntime, withClientGo bool, err error) {
	switch flag {
	case "":
		withControllerRuntime, withClientGo = d.requiresDirectly(controllerRuntime), true
	case "both", "controller-runtime", "client-go":
		withControllerRuntime, withClientGo = flag != "client-go", flag != "controller-runtime"
	default:
		return false, false, fmt.Errorf("-client must be controller-runtime, client-go or both, not %q", flag)
	}

	version, err := libraryVersion(d.dir, apimachinery)
	if err != nil {
		return false, false, err
	}
	if before(version, oldestApimachinery) {
		return false, false, fmt.Errorf("%s: the writer needs %s %s or later, and this module builds with %s",
			d.placeOf(apimachinery), apimachinery, oldestApimachinery, version)
	}
	if !withControllerRuntime {
		return false, true, nil
	}
	if version, err = controllerRuntimeVersion(d.dir); err != nil {
		return false, false, err
	}
	tooOld := before(version, oldestControllerRuntime)
	if tooOld && flag != "" {
		return false, false, fmt.Errorf("%s: Apply needs %s %s or later, and this module builds with %s; upgrade it, or use -client client-go",
			d.placeOf(controllerRuntime), controllerRuntime, oldestControllerRuntime, version)
	}
	return !tooOld, withClientGo, nil
}

// before reports whether version is known to precede a minor release. v0.0
// says nothing: it is that of an untagged commit, or of a replaced module.
func before(version, release string) bool {
	minor := semver.MajorMinor(version)
	return minor != "" && minor != "v0.0" && semver.Compare(minor, release) < 0
}
