//go:build go1.24

package engine

import (
	"reflect"
	"slices"
)

// Part is a piece of the status of a T that a Writer can own.
type Part[T any] struct{ selectors selectors }

// A selector picks a field of the status, or the entries with certain keys in it.
type selector struct {
	field string
	keys  object // nil for the whole field
}

type selectors []selector

// Field returns the part for the status field with this JSON name.
func Field[T any](name string) Part[T] {
	return Part[T]{selectors{{field: name}}}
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

func (ss selectors) pickAllOf(field string) bool {
	return slices.ContainsFunc(ss, func(s selector) bool { return s.field == field && s.keys == nil })
}

func (ss selectors) pickAnyOf(field string) bool {
	return slices.ContainsFunc(ss, func(s selector) bool { return s.field == field })
}

func (ss selectors) pickEntry(list string, entry any) bool {
	fields, _ := entry.(object)
	return slices.ContainsFunc(ss, func(s selector) bool {
		for name, want := range s.keys {
			got, set := fields[name]
			if omitted := !set && (want == nil || reflect.ValueOf(want).IsZero()); !omitted && !reflect.DeepEqual(got, want) {
				return false
			}
		}
		return s.field == list
	})
}

// ownership says which parts of a status are a Writer's.
type ownership struct {
	listed             bool // if not, all is included
	included, excluded selectors
	inputs             selectors // entries that owned parts are worked out from
}

// partial reports whether others may write to the status too.
func (o *ownership) partial() bool { return o.listed || len(o.excluded) > 0 }

// pairTimes gives the time of a field's last change to the owner of the field.
func (o *ownership) pairTimes(status Struct) {
	for name, field := range status.Fields {
		switch {
		case field.Since == "":
		case o.ownsField(field.Since):
			o.included = append(o.included, selector{field: name})
		case o.excluded.pickAnyOf(field.Since):
			o.excluded = append(o.excluded, selector{field: name})
		}
	}
}

func (o *ownership) ownsField(name string) bool {
	return (!o.listed || o.included.pickAllOf(name)) && !o.excluded.pickAnyOf(name)
}

// shares reports whether the Writer owns some entries of a list, but not all.
func (o *ownership) shares(list string) bool {
	return (!o.listed || o.included.pickAnyOf(list)) && !o.excluded.pickAllOf(list) && !o.ownsField(list)
}

func (o *ownership) ownsEntry(list string, entry any) bool {
	return (!o.listed || o.included.pickEntry(list, entry)) && !o.excluded.pickEntry(list, entry)
}

func (o *ownership) ownsCondition(list, conditionType string) bool {
	return o.ownsEntry(list, object{"type": conditionType})
}

// split divides a status into the owned parts and the rest. All three share memory.
func (o *ownership) split(status object) (mine, theirs object) {
	if !o.partial() {
		return status, nil
	}
	mine, theirs = object{}, object{}
	for name, value := range status {
		switch {
		case o.ownsField(name):
			mine[name] = value
		//statusgen:if Keys
		case o.shares(name):
			list, _ := value.([]any)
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

// mine is the first half of split.
func (o *ownership) mine(status object) object {
	mine, _ := o.split(status)
	return mine
}

// join returns stored with its owned parts replaced by mine.
func (o *ownership) join(status Struct, stored, mine object) object {
	if !o.partial() {
		return mine
	}
	next := object{}
	for _, name := range keysOf(stored, mine) {
		value, set := stored[name]
		switch {
		case o.ownsField(name):
			value, set = mine[name]
		//statusgen:if Keys
		case o.shares(name):
			list := o.joinList(name, status.Fields[name], value, mine[name])
			value, set = list, len(list) > 0 || status.Fields[name].Required
		}
		if set {
			next[name] = value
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
