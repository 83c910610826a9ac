//go:build go1.24

package quiet

import (
	"strings"
	"unsafe"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// served knows what this client has handed to its callers.
type served struct {
	sources *store[hash.Digest, struct{}]    // by form and namespace
	copies  *store[hash.Digest, fingerprint] // by object, revision, form and origin
	marks   *store[*byte, fingerprint]       // see mark
}

// A fingerprint tells whether a copy's metadata or status has been changed.
type fingerprint struct{ metadata, status hash.Digest }

// An origin says where a copy came from. A cache that transforms its objects
// gives another copy of a revision than the server does.
type origin int

const (
	fromReader origin = iota
	fromServer
)

// allNamespaces is no valid name, and differs from that of cluster-scoped objects.
const allNamespaces = "*"

func newServed() *served {
	return &served{
		sources: newStore[hash.Digest, struct{}](sourceBytes),
		copies:  newStore[hash.Digest, fingerprint](servedBytes),
		marks:   newStore[*byte, fingerprint](markBytes),
	}
}

// noteSource records that the wrapped client has read a form in a namespace, so
// that a further read starts no informer.
func (s *served) noteSource(f form, namespace string) {
	if key := sourceKey(f, namespace); !s.hasSource(key) {
		s.sources.put(key, struct{}{}, smallSize)
	}
}

func (s *served) hasSource(key hash.Digest) bool {
	_, ok := s.sources.get(key)
	return ok
}

// source returns a form of f's kind that is safe to read in a namespace, and
// that is not metadata alone unless f is. It prefers f.
func (s *served) source(f form, namespace string) (form, bool) {
	for _, f.level = range []level{f.level, levelTyped, levelUnstructured} {
		if s.hasSource(sourceKey(f, namespace)) || s.hasSource(sourceKey(f, allNamespaces)) {
			return f, true
		}
	}
	return f, false
}

// note records the fingerprint of a copy that goes to a caller.
func (s *served) note(f form, obj client.Object, from origin) {
	key := copyKey(f, obj, from)
	// The fake client gives no UIDs, and reuses versions after a delete.
	if _, ok := s.copies.get(key); !ok || obj.GetUID() == "" {
		s.copies.put(key, fingerprintOf(obj), smallSize)
	}
}

// mark records that obj holds a status that is newer than its resourceVersion.
//
// Other copies of that version do not, and must not pass for it. So obj gets the
// same version in a string of its own, which is known by its address. As a new
// version would, it goes with each DeepCopy of obj, and is lost to the next read.
func (s *served) mark(obj client.Object, current fingerprint) {
	marked := strings.Clone(obj.GetResourceVersion())
	obj.SetResourceVersion(marked)
	s.marks.put(unsafe.StringData(marked), current, smallSize)
}

// fingerprints returns what obj may have been when its caller got it.
func (s *served) fingerprints(f form, obj client.Object) (found []fingerprint) {
	if obj.GetResourceVersion() == "" {
		return nil
	}
	if marked, ok := s.marks.get(unsafe.StringData(obj.GetResourceVersion())); ok {
		return []fingerprint{marked}
	}
	for _, from := range []origin{fromReader, fromServer} {
		if noted, ok := s.copies.get(copyKey(f, obj, from)); ok {
			found = append(found, noted)
		}
	}
	return found
}

func sourceKey(f form, namespace string) hash.Digest {
	return hash.Digest(f.level).With(f.Group, f.Version, f.Kind, namespace)
}

func copyKey(f form, obj client.Object, from origin) hash.Digest {
	return sourceKey(f, obj.GetNamespace()).And(hash.Digest(from)).With(obj.GetName(), string(obj.GetUID()), obj.GetResourceVersion())
}

// fingerprintOf takes an object as it was decoded. It leaves out managedFields,
// which caches strip and a status update ignores.
func fingerprintOf(obj client.Object) fingerprint {
	if u, ok := obj.(runtime.Unstructured); ok {
		content := u.UnstructuredContent()
		metadata, _ := content["metadata"].(map[string]any)
		return fingerprint{hash.Object(metadata, "managedFields"), hash.JSON(content["status"])}
	}
	metadata, status := fieldsOf(obj)
	return fingerprint{hash.Value(metadata), hash.Value(status)}
}
