// Package plain imports nothing of Kubernetes.
package plain

import (
	"reflect"
)

func Entries[K comparable, V, E any](m map[K]V, entry func(K, V) E) (list []E) {
	for key, value := range m {
		list = append(list, entry(key, value))
	}
	return list
}

func Same[T any](a, b T) bool { return reflect.DeepEqual(a, b) }

type Flags map[string]string

func (f Flags) Args() (args []string) {
	for name, value := range f {
		args = append(args, name+"="+value)
	}
	return args
}
