//go:build go1.24

package children

import (
	"cmp"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// obstacles returns the values in merged that may be why the server refused it,
// the likeliest first. None is wanted: each is a default or someone else's.
//
// No schema says which fields exclude each other, so this goes by the field that
// the server names, and the caller tries them one at a time.
func obstacles(root *place, wanted, merged object, cause metav1.StatusCause) []*place {
	named, _ := parsePath(cause.Field, root.shape, merged) // the server names some fields as they are called inside it
	if len(named) == 0 {
		return nil
	}
	trail := []spot{{root, wanted, merged}}
	for _, s := range named {
		inner, ok := trail[len(trail)-1].follow(s)
		if !ok {
			break
		}
		trail = append(trail, inner)
	}
	last := len(trail) - 1

	// The field is not ours. Try the least that holds it, so that a sidecar loses a mount and no more.
	if first := slices.IndexFunc(trail, func(s spot) bool { return s.wanted == nil }); first >= 0 {
		for i := last; i > first; i-- {
			if trail[i].step.isEntry() {
				return []*place{trail[i].place}
			}
		}
		found := []*place{trail[first].place}
		if first < last && len(trail[first].owners.others()) > 0 {
			found = slices.Insert(found, 0, trail[last].place)
		}
		return found
	}

	// The field is ours. Its rival is in it, beside it, or in another entry of its list.
	found := trail[last].unwanted()
	if last > 1 && !trail[last].step.isEntry() {
		found = append(found, trail[last-1].unwanted()...)
	}
	slices.SortStableFunc(found, func(a, b *place) int { return cmp.Compare(len(b.owners.others()), len(a.owners.others())) })
	if last > 1 && trail[last-1].step.isEntry() {
		twins := trail[last-2].twins(trail[last].step, trail[last].merged)
		found = append(twins, found...)
	}
	return found
}

// A spot is a place with the values there.
type spot struct {
	*place
	wanted, merged any
}

// follow fails where there is no value, or it has no owners of its own.
func (s spot) follow(next step) (spot, bool) {
	value := next.in(s.merged)
	if value == nil {
		return spot{}, false
	}
	if !next.isEntry() {
		return spot{s.field(next.field), next.in(s.wanted), value}, !s.shape.atomic
	}
	keys := s.keys()
	if keys == nil {
		return spot{}, false
	}
	inner := spot{place: s.entry(value, keys), merged: value}
	wanted, _ := s.wanted.([]any)
	merged, _ := s.merged.([]any)
	if i := slices.Index(s.pair(wanted, merged, keys), next.find(merged)); i >= 0 {
		inner.wanted = wanted[i]
	}
	return inner, true
}

// unwanted returns the outermost fields in s that are not wanted. It enters no list.
func (s spot) unwanted() (found []*place) {
	fields, _ := s.merged.(object)
	for _, name := range sortedKeys(fields) {
		switch inner, ok := s.follow(step{field: name}); {
		case !ok, inner.parent.parent == nil:
		case inner.wanted == nil && inner.shape.kind() != reflect.Map:
			found = append(found, inner.place)
		default:
			found = append(found, inner.unwanted()...)
		}
	}
	return found
}

// twins returns the unwanted entries of the list in s that have this value in a field.
func (s spot) twins(field step, value any) (found []*place) {
	list, _ := s.merged.([]any)
	for i, entry := range list {
		if !equal(field.in(entry), value) {
			continue
		}
		if inner, ok := s.follow(step{index: i + 1}); ok && inner.wanted == nil {
			found = append(found, inner.place)
		}
	}
	return found
}
