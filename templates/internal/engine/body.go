//go:build go1.24

package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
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
	return escapeForYAML(marshal(object{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind, "metadata": meta, "status": status}))
}

// escapeForYAML escapes what JSON allows in a string and the server's YAML
// parser refuses or alters.
func escapeForYAML(data []byte) []byte {
	escaped := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if 0x7f <= r && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

// fitsYAML reports whether the YAML parser takes all keys in value. It gives up
// on one whose colon is more than 1,024 characters away.
func fitsYAML(value any) bool {
	switch value := value.(type) {
	case object:
		for key, v := range value {
			if len(escapeForYAML(marshal(key))) > 1000 || !fitsYAML(v) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(v any) bool { return !fitsYAML(v) })
	}
	return true
}

// jsonPatchBody returns a JSON patch that carries out p, locked on a
// resourceVersion. Unlike a merge patch it can hold a null.
func (s Schema) jsonPatchBody(root Shape, lock string, p *plan) []byte {
	var ops []any
	set := func(path string, value any) { ops = append(ops, object{"op": "add", "path": path, "value": value}) }
	remove := func(path string) {
		set(path, object{}) // a zero value may not be there, and removing nothing is an error
		ops = append(ops, object{"op": "remove", "path": path})
	}
	if lock != "" {
		set("/metadata/resourceVersion", lock)
	}
	switch {
	case p.next == nil, len(p.next) == 0 && !root.Pointer && !root.Required && root.Default == "":
		remove("/status")
	case p.blank:
		set("/status", p.next)
	default:
		both := maps.Clone(p.next)
		maps.Copy(both, p.stored)
		for _, name := range slices.Sorted(maps.Keys(both)) {
			path := "/status/" + pointerEscaper.Replace(name)
			if value, keep := p.next[name]; !keep {
				remove(path)
			} else if old, had := p.stored[name]; !had || !s.equal(s.child(root, name), old, value) {
				set(path, value)
			}
		}
	}
	return marshal(ops)
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// marshal encodes a wire form. That came from JSON, so it cannot fail.
func marshal(wire any) []byte {
	data, _ := json.Marshal(wire)
	return data
}
