//go:build go1.24

package engine

import (
	"maps"
	"reflect"
	"slices"
)

// Part is a piece of the status of a T that a Writer can own.
type Part[T any] struct{ selectors []selector }

// A selector picks a field of the status, or the entries with certain keys in it.
type selector struct {
	field string
	keys  object // nil for the whole field
}

// Field returns the part for the status field with this JSON name.
func Field[T any](name string) Part[T] {
	return Part[T]{[]selector{{field: name}}}
}

// Entries returns the part for entries of a list, each given by the values of its keys.
func Entries[T any](list string, entries ...map[string]any) Part[T] {
	var part Part[T]
	for _, keys := range entries {
		// Keys that JSON cannot hold match no entry that could be stored.
		if wire := (object{}); convert(keys, &wire) == nil {
			part.selectors = append(part.selectors, selector{field: list, keys: wire})
		}
	}
	return part
}

// ownership says which parts of a status are a Writer's.
type ownership struct {
	partial   bool // if not, it owns everything
	selectors []selector
}

// includeTimes gives the owner of a field the time of its last change too.
func (o *ownership) includeTimes(status Struct) {
	for name, field := range status.Fields {
		if field.Since != "" && o.ownsField(field.Since) {
			o.selectors = append(o.selectors, selector{field: name})
		}
	}
}

func (o *ownership) ownsField(name string) bool {
	return !o.partial || slices.ContainsFunc(o.selectors, func(s selector) bool { return s.field == name && s.keys == nil })
}

// shares reports whether the Writer owns some entries of a list, but not all.
func (o *ownership) shares(list string) bool {
	return !o.ownsField(list) && slices.ContainsFunc(o.selectors, func(s selector) bool { return s.field == list })
}

func (o *ownership) ownsEntry(list string, entry any) bool {
	fields, _ := entry.(object)
	return slices.ContainsFunc(o.selectors, func(s selector) bool {
		for name, want := range s.keys {
			got, set := fields[name]
			if omitted := !set && (want == nil || reflect.ValueOf(want).IsZero()); !omitted && !reflect.DeepEqual(got, want) {
				return false
			}
		}
		return s.field == list
	})
}

func (o *ownership) ownsCondition(list, conditionType string) bool {
	return o.ownsField(list) || o.ownsEntry(list, object{"type": conditionType})
}

// split divides a status into the owned parts and the rest. All three share memory.
func (o *ownership) split(status object) (mine, theirs object) {
	if !o.partial {
		return status, nil
	}
	mine, theirs = object{}, object{}
	for name, value := range status {
		switch list, _ := value.([]any); {
		case o.ownsField(name):
			mine[name] = value
		case o.shares(name):
			for _, entry := range list {
				side := theirs
				if o.ownsEntry(name, entry) {
					side = mine
				}
				entries, _ := side[name].([]any)
				side[name] = append(entries, entry)
			}
		default:
			theirs[name] = value
		}
	}
	return mine, theirs
}

// join returns stored with its owned parts replaced by mine.
func (o *ownership) join(status Struct, stored, mine object) object {
	if !o.partial {
		return mine
	}
	next := object{}
	maps.Copy(next, stored)
	for _, s := range o.selectors {
		value, set := mine[s.field]
		if shape := status.Fields[s.field]; o.shares(s.field) {
			list := o.joinList(s.field, shape, stored[s.field], value)
			value, set = list, len(list) > 0 || shape.Required
		}
		if set {
			next[s.field] = value
		} else {
			delete(next, s.field)
		}
	}
	return next
}

// joinList keeps the stored order, so that writers do not reorder each other's entries.
func (o *ownership) joinList(name string, shape Shape, stored, mine any) []any {
	storedList, _ := stored.([]any)
	myList, _ := mine.([]any)
	unplaced := shape.byLabel(mine)
	list := []any{}
	for i, label := range shape.labels(storedList) {
		if entry, ok := unplaced[label]; ok {
			list = append(list, entry)
			delete(unplaced, label)
		} else if !o.ownsEntry(name, storedList[i]) {
			list = append(list, storedList[i])
		}
	}
	for _, label := range shape.labels(myList) {
		if entry, ok := unplaced[label]; ok {
			list = append(list, entry)
		}
	}
	return list
}
