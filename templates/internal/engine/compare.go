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
		unordered := shape.Merged
		//statusgen:if Condition
		unordered = unordered || s[shape.entry().Struct].Condition != nil
		if ok && unordered {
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

// accountsFor reports whether want holds every change between base and stored.
func (s Schema) accountsFor(shape Shape, want, base, stored any) bool {
	if s.equal(shape, stored, base) || s.equal(shape, stored, want) {
		return true
	}
	if shape.Keys != nil {
		shape, want, base, stored = Shape{Map: shape.List}, shape.byLabel(want), shape.byLabel(base), shape.byLabel(stored)
	}
	if cameOrWent := (stored == nil) != (base == nil); cameOrWent && (stored == nil) != (want == nil) || shape.Struct == "" && shape.Map == nil {
		return false
	}
	wanted, _ := want.(object)
	before, _ := base.(object)
	after, _ := stored.(object)
	for _, name := range keysOf(before, after) {
		if !s.accountsFor(s.child(shape, name), wanted[name], before[name], after[name]) {
			return false
		}
	}
	return true
}

// keysOf returns the keys that are in a or b, sorted.
func keysOf(a, b object) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// removes reports whether from has a field or entry that to lacks.
func (s Schema) removes(shape Shape, from, to any) bool {
	switch from := from.(type) {
	case object:
		to, _ := to.(object)
		for name, value := range from {
			if other, ok := to[name]; !ok || s.removes(s.child(shape, name), value, other) {
				return true
			}
		}
		return from != nil && to == nil
	case []any:
		list, _ := to.([]any)
		others := shape.byLabel(to)
		for i, label := range shape.labels(from) {
			other, ok := others[label]
			// The list may be a set, which an apply only adds to.
			if !ok || isScalar(from[i]) && from[i] != other && !slices.Contains(list, from[i]) || s.removes(shape.entry(), from[i], other) {
				return true
			}
		}
	}
	return false
}

func isScalar(value any) bool {
	switch value.(type) {
	case object, []any:
		return false
	}
	return true
}
