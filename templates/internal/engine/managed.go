//go:build go1.24

package engine

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file takes hints from managedFields, which a cache may have stripped.

func ofStatus(entries []metav1.ManagedFieldsEntry) (found []metav1.ManagedFieldsEntry) {
	for _, entry := range entries {
		if entry.Subresource == "status" {
			found = append(found, entry)
		}
	}
	return found
}

// A fieldSet is what one manager has set of a value.
type fieldSet struct {
	members object // "f:name" for a field, "k:{…}" for an entry; none if the value is atomic
	ours    bool
}

type fieldSets []fieldSet

func (w *Writer[T, S]) statusSets(entries []metav1.ManagedFieldsEntry) (sets fieldSets) {
	for _, entry := range entries {
		if set := (fieldSet{ours: entry.Manager == w.manager}); convert(entry.FieldsV1, &set.members) == nil {
			sets = append(sets, set)
		}
	}
	return sets.member("f:status")
}

func (sets fieldSets) member(key string) (found fieldSets) {
	for _, set := range sets {
		if members, ok := set.members[key].(object); ok {
			found = append(found, fieldSet{members, set.ours})
		}
	}
	return found
}

// appliedOthersFields reports whether an earlier apply under this Writer's name set
// a field that it does not own, and may not even know. The next would remove it.
func (a *application[T, S]) appliedOthersFields() bool {
	i := slices.IndexFunc(a.managers, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == a.manager && entry.Operation == metav1.ManagedFieldsOperationApply
	})
	if i < 0 || !a.owned.partial() {
		return false
	}
	for _, set := range a.statusSets(a.managers[i : i+1]) {
		for key := range set.members {
			name, isField := strings.CutPrefix(key, "f:")
			if _, known := a.kind.Schema[a.kind.Root.Struct].Fields[name]; isField && (!known || !a.owned.ownsField(name) && !a.owned.shares(name)) {
				return true
			}
		}
	}
	return false
}

// spelling guesses the JSON that the server holds for the locked status. A test
// in a JSON patch tells {}, 0 and absent apart, where a Go type does not.
func (a *application[T, S]) spelling(p *plan, secondGuess bool) (status object, absent bool) {
	if convert(&a.locked.status, &status) != nil || a.kind.BuiltIn {
		return status, status == nil
	}
	sets, root := a.statusSets(a.managers), a.kind.Root
	a.kind.Schema.spell(root, status, sets, !secondGuess, secondGuess)

	if !p.blank || root.Pointer {
		return status, p.stored == nil
	}
	// A partial owner leaves the status behind when it clears its last field.
	present := len(sets) > 0 || root.Default != "" || a.owned.partial() && a.past.written != ""
	return status, present == secondGuess
}

// spell removes from encoding/json's form of a value what the server is unlikely to
// hold: nulls, and zeros that no manager has set. Inside an atomic value there is only
// the habit of its manager to go by: a Writer prunes, and an Update does not.
func (s Schema) spell(shape Shape, value any, sets fieldSets, pruned, secondGuess bool) {
	if len(sets) > 0 {
		pruned = slices.ContainsFunc(sets, func(set fieldSet) bool { return set.ours }) != secondGuess
	}
	switch value := value.(type) {
	case []any:
		for _, entry := range value {
			fields, _ := entry.(object)
			keys := object{}
			for _, key := range shape.Keys {
				keys[key] = fields[key]
			}
			s.spell(shape.entry(), entry, sets.member("k:"+string(marshal(keys))), pruned, secondGuess)
		}
	case object:
		if shape.Struct == "" && shape.Map == nil {
			return
		}
		atomic := !slices.ContainsFunc(sets, func(set fieldSet) bool { return len(set.members) > 0 })
		for name, v := range value {
			field, setBy := s.child(shape, name), sets.member("f:"+name)
			s.spell(field, v, setBy, pruned, secondGuess)
			// An empty list or map is there, or it would have been decoded as nil.
			zero := field.List == nil && field.Map == nil && s.isZero(field, v)
			unset := !atomic && len(setBy) == 0 || atomic && pruned && !field.Required && shape.Map == nil && (field.OmitZero || !isScalar(v) || v == nil)
			if v == nil && !field.Nullable || (zero || v == nil) && unset {
				delete(value, name)
			}
		}
	}
}
