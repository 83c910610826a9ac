package falseoutage

import (
	configv1 "github.com/openshift/api/config/v1"

	"example.com/vet/falseoutage/states"
)

// One call sets both Degraded and Available, but not for the same cause.
func throughAnotherPackage(co *configv1.ClusterOperator, state string) {
	states.Report(co, state)
}
