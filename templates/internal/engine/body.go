//go:build go1.24

package engine

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statuskit/statuskit/templates/internal/applybody"
)

// applyBody returns a server-side apply of status, locked on a resourceVersion.
// It holds nothing else, because whatever an apply mentions, its manager owns.
func applyBody(gvk schema.GroupVersionKind, key *metav1.ObjectMeta, lock string, status object) []byte {
	meta := object{"name": key.Name}
	if key.Namespace != "" {
		meta["namespace"] = key.Namespace
	}
	if lock != "" {
		meta["resourceVersion"] = lock
	}
	return applybody.Escape(marshal(object{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind, "metadata": meta, "status": status}))
}

// fitsYAML reports whether the YAML parser takes all keys in value. It gives up
// on one whose colon is more than 1,024 characters away.
func fitsYAML(value any) bool {
	switch value := value.(type) {
	case object:
		for key, v := range value {
			if len(applybody.Escape(marshal(key))) > 1000 || !fitsYAML(v) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(v any) bool { return !fitsYAML(v) })
	}
	return true
}
