// Package settings makes lists and uses them, for its callers to join up.
package settings

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
)

func Flags(settings map[string]string) (flags []string) {
	for name, value := range settings {
		flags = append(flags, name+"="+value)
	}
	return flags
}

func Run(d *appsv1.Deployment, args []string) { d.Spec.Template.Spec.Containers[0].Args = args }

func Ordered(args []string) []string {
	slices.Sort(args)
	return args
}
