//go:build go1.24

package children

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

var secretKind = schema.GroupKind{Kind: "Secret"}

// desired is the child as the caller of one Apply wants it.
type desired struct {
	fields     object
	createOnly []path
	digest     hash.Digest // of all that the caller gave, but for values at createOnly
	record     func() record
}

func newDesired(t *target, child Object, opts applyOptions) (*desired, error) {
	if child.GetResourceVersion() != "" || child.GetUID() != "" || len(child.GetManagedFields()) > 0 {
		return nil, errors.New("it was read from the server or filled by an earlier Apply, and would claim everyone's fields; build it anew for each call")
	}
	fields, err := encode(child)
	if err != nil {
		return nil, err
	}
	if fields, err = normalize(t, fields, child); err != nil {
		return nil, err
	}
	if err := checkKeys(nil, t.shape, fields); err != nil {
		return nil, err
	}
	if fields, err = t.withController(fields); err != nil {
		return nil, err
	}

	d, managed := &desired{fields: fields}, fields
	var set []path // those of createOnly that the child sets
	for _, text := range slices.Sorted(slices.Values(opts.createOnly)) {
		p, err := createOnlyPath(t, text, fields)
		if err != nil {
			return nil, fmt.Errorf("CreateOnly(%q): %w", text, err)
		}
		if d.createOnly = append(d.createOnly, p); p.in(fields) != nil {
			set, managed = append(set, p), p.put(managed, nil)
		}
	}
	d.record = sync.OnceValue(func() record { return newRecord(managed, t.shape, set, t.gvk.GroupKind() == secretKind) })
	d.digest = hash.Object(managed).With(fmt.Sprint(t.gvk, set, d.createOnly, opts.recreate))
	return d, nil
}

// normalize spells fields as the server stores them, and drops what it ignores.
func normalize(t *target, fields object, child Object) (object, error) {
	if meta, ok := fields["metadata"].(object); ok {
		for _, name := range []string{"name", "namespace", "creationTimestamp", "generation", "selfLink"} {
			delete(meta, name)
		}
	}
	if t.shape.builtIn || fields["status"] != nil && hasZeroStatus(child) {
		delete(fields, "status")
	}
	switch {
	case t.gvk.GroupKind() == secretKind:
		return withoutStringData(fields)
	case t.gvk.Group != "rbac.authorization.k8s.io":
	case fields["aggregationRule"] != nil && equal(fields["rules"], []any{}):
		delete(fields, "rules") // it lacks omitempty, yet a controller fills it
	case fieldPath("roleRef", "apiGroup").in(fields) == "":
		fields = fieldPath("roleRef", "apiGroup").put(fields, t.gvk.Group) // it lacks omitempty, yet has a default
	}
	return fields, nil
}

// withoutStringData does as the server does, which could never remove a key that came as stringData.
func withoutStringData(fields object) (object, error) {
	data := object{}
	for _, name := range []string{"data", "stringData"} {
		values, ok := fields[name].(object)
		if !ok && fields[name] != nil {
			return nil, fmt.Errorf("%s is not a map", name)
		}
		for key, value := range values {
			text, ok := value.(string)
			if !ok {
				return nil, fmt.Errorf("%s.%s is not a string", name, key)
			}
			if data[key] = text; name == "stringData" {
				data[key] = base64.StdEncoding.EncodeToString([]byte(text))
			}
		}
		delete(fields, name)
	}
	if len(data) > 0 {
		fields["data"] = data
	}
	return fields, nil
}

// checkKeys refuses two entries with the same keys. Create accepts some, but an apply answers with a 500.
func checkKeys(at path, s shape, value any) error {
	switch value := value.(type) {
	case object:
		for name, field := range value {
			if isContainer(field) {
				if err := checkKeys(append(at, step{field: name}), s.field(name), field); err != nil {
					return err
				}
			}
		}
	case []any:
		list, seen := &place{shape: s}, map[string]bool{}
		for i, entry := range value {
			if s.keys == nil {
				return nil
			}
			if len(value) > 1 {
				name := list.stepTo(entry, s.keys).String()
				if seen[name] {
					return fmt.Errorf("%s has two entries %s", at, name)
				}
				seen[name] = true
			}
			if err := checkKeys(append(at, step{index: i + 1}), s.entry(), entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func createOnlyPath(t *target, text string, fields object) (path, error) {
	if rest, ok := strings.CutPrefix(text, "stringData"); ok && t.gvk.GroupKind() == secretKind {
		text = "data" + rest
	}
	p, err := parsePath(text, t.shape, fields)
	switch {
	case err != nil:
		return nil, err
	case p[len(p)-1].index > 0:
		return nil, errors.New(`it ends in an index; name the entry by its keys, as in [name="app"]`)
	case p[0].field == "metadata" && (len(p) == 1 || p[1].field == "ownerReferences"):
		return nil, errors.New("it covers the owner references, which the Writer keeps")
	}
	return p, nil
}

// over returns the fields to apply to a live object. They repeat its values at
// the createOnly paths, since an apply removes what it once set and now omits.
func (d *desired) over(live object) object {
	fields := d.fields
	for _, p := range d.createOnly {
		// An entry that is added to a list is created, with all that it needs.
		if p[:len(p)-1].entry().in(live) != nil {
			fields = p.put(fields, p.in(live))
		}
	}
	return fields
}
