//go:build go1.24

package engine

import (
	"maps"
	"slices"
)

// equal compares wire forms. Order means nothing among conditions, or in a list
// that the server merges.
func (s Schema) equal(shape Shape, a, b any) bool {
	switch a := a.(type) {
	case object:
		b, ok := b.(object)
		_, differs := s.differingKey(shape, a, b)
		return ok && !differs
	case []any:
		b, ok := b.([]any)
		same := func(a, b any) bool { return s.equal(shape.entry(), a, b) }
		if ok && (shape.Merged || s[shape.entry().Struct].Condition != nil) {
			return maps.EqualFunc(shape.byLabel(a), shape.byLabel(b), same)
		}
		return ok && slices.EqualFunc(a, b, same)
	}
	return a == b
}

// difference returns the path of a field, or of an entry in it, in which two
// statuses differ, or "".
func (s Schema) difference(root Shape, a, b object) string {
	name, differs := s.differingKey(root, a, b)
	if !differs {
		return ""
	}
	if list := s.child(root, name); list.Keys != nil {
		if label, differs := s.differingKey(Shape{Map: list.List}, list.byLabel(a[name]), list.byLabel(b[name])); differs {
			name += "[" + label + "]"
		}
	}
	return "status." + name
}

func (s Schema) differingKey(shape Shape, a, b object) (string, bool) {
	for name, value := range a {
		if other, ok := b[name]; !ok || !s.equal(s.child(shape, name), value, other) {
			return name, true
		}
	}
	for name := range b {
		if _, ok := a[name]; !ok {
			return name, true
		}
	}
	return "", false
}

// missing returns the path of a field or entry that from has and to lacks, or "".
func (s Schema) missing(shape Shape, path string, from, to any) string {
	switch from := from.(type) {
	case object:
		to, _ := to.(object)
		if from != nil && to == nil {
			return path
		}
		for _, name := range slices.Sorted(maps.Keys(from)) {
			other, ok := to[name]
			if !ok {
				return path + "." + name
			}
			if lost := s.missing(s.child(shape, name), path+"."+name, from[name], other); lost != "" {
				return lost
			}
		}
	case []any:
		others := shape.byLabel(to)
		for i, label := range shape.labels(from) {
			at := path + "[" + label + "]"
			other, ok := others[label]
			// The list may be a set, which an apply only adds to.
			if list, _ := to.([]any); !ok || isScalar(from[i]) && from[i] != other && !slices.Contains(list, from[i]) {
				return at
			}
			if lost := s.missing(shape.entry(), at, from[i], other); lost != "" {
				return lost
			}
		}
	}
	return ""
}

func isScalar(value any) bool {
	switch value.(type) {
	case object, []any:
		return false
	}
	return true
}
