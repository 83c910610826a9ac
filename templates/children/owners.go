//go:build go1.24

package children

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// A manager is an entry of managedFields.
type manager struct {
	name    string
	index   int  // in managedFields
	applies bool // it writes by server-side apply
	self    bool // it has the Writer's name
}

// isWriter reports whether m holds what the Writer last applied.
func (m *manager) isWriter() bool { return m.self && m.applies }

// An owner is a manager, with what it owns at one place and below.
//
// This reads the FieldsV1 format itself, because the import path of
// structured-merge-diff changes between the releases that users build with.
type owner struct {
	*manager
	fields  object // empty if it owns the value as a whole
	pointer string // to fields, in the entry's fieldsV1
	above   bool   // what it owns as a whole is a value around this one
}

func (o owner) isLeaf() bool { return len(o.fields) == 0 }

// ownsItself reports whether o put the value there, and not just something in it.
func (o owner) ownsItself() bool { return o.isLeaf() || o.fields["."] != nil }

type owners []owner

// ownersOf returns the owners of obj's root. There are none if a cache has stripped them.
func ownersOf(obj Object, self string) owners {
	var all owners
	for i, entry := range obj.GetManagedFields() {
		if entry.FieldsV1 == nil || entry.Subresource == "status" {
			continue
		}
		var fields object
		if data, err := entry.FieldsV1.MarshalJSON(); err == nil && utiljson.Unmarshal(data, &fields) == nil && len(fields) > 0 {
			m := &manager{name: entry.Manager, index: i, applies: entry.Operation == metav1.ManagedFieldsOperationApply}
			m.self = entry.Manager == self && entry.Subresource == ""
			all = append(all, owner{manager: m, fields: fields})
		}
	}
	return all
}

// ownWhole reports whether the value has no parts that are owned one by one.
func (all owners) ownWhole() bool {
	return !slices.ContainsFunc(all, func(o owner) bool { return !o.isLeaf() })
}

// below returns the owners of the value that s leads to.
func (all owners) below(s step) owners {
	var inner owners
	whole := all.ownWhole()
	for _, o := range all {
		if whole {
			inner = append(inner, owner{manager: o.manager, above: true})
		} else if name, ok := o.member(s); ok {
			fields, _ := o.fields[name].(object)
			inner = append(inner, owner{manager: o.manager, fields: fields, pointer: o.pointer + pointerTo(name)})
		}
	}
	return inner
}

func (o owner) member(s step) (name string, ok bool) {
	if value, inSet := s.keys[""]; inSet {
		name = "v:" + string(marshal(value))
	} else if s.isEntry() {
		name = "k:" + string(marshal(s.keys))
	} else {
		name = "f:" + s.field
	}
	if _, ok = o.fields[name]; ok || !s.isEntry() {
		return name, ok
	}
	for name := range o.fields { // the server may spell the same JSON in another way
		if equal(entryKeys(name), s.keys) {
			return name, true
		}
	}
	return "", false
}

// entryKeys returns the keys in a member's name, or nil if it is not a list entry.
func entryKeys(name string) object {
	var value any
	if !strings.HasPrefix(name, "k:") && !strings.HasPrefix(name, "v:") || utiljson.Unmarshal([]byte(name[2:]), &value) != nil {
		return nil
	}
	if keys, ok := value.(object); ok && name[0] == 'k' {
		return keys
	}
	return object{"": value}
}

// listKeys returns the keys of a list whose entries are owned one by one.
func (all owners) listKeys() []string {
	for _, o := range all {
		for name := range o.fields {
			if keys := entryKeys(name); keys != nil {
				return sortedKeys(keys)
			}
		}
	}
	return nil
}

// writer returns what the Writer last applied, if it still owns any of it.
func (all owners) writer() (owner, bool) {
	if i := slices.IndexFunc(all, owner.isWriter); i >= 0 {
		return all[i], true
	}
	return owner{}, false
}

// others returns the owners that do not have the Writer's name.
func (all owners) others() owners {
	return slices.DeleteFunc(slices.Clone(all), func(o owner) bool { return o.self })
}

// taken reports whether the value is someone else's as a whole, and not the Writer's too.
func (all owners) taken() bool {
	_, ours := all.writer()
	return !ours && slices.ContainsFunc(all, func(o owner) bool { return !o.self && o.isLeaf() && !o.above })
}

func (all owners) has(m *manager) bool {
	return slices.ContainsFunc(all, func(o owner) bool { return o.manager == m })
}

// shares reports whether m owns a value that other owns too.
func (all owners) shares(m *manager, other owner) bool {
	return slices.ContainsFunc(all, func(o owner) bool { return o.manager == m && overlap(o.fields, other.fields) })
}

func overlap(a, b object) bool {
	for name, value := range a {
		x, _ := value.(object)
		if y, ok := b[name].(object); ok && name != "." && (len(x)+len(y) == 0 || overlap(x, y)) {
			return true
		}
	}
	return false
}
