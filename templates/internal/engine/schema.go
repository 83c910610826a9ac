//go:build go1.24

package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// object is a JSON object. The values in it are objects, []any and scalars.
type object = map[string]any

// Schema describes the structs in a status, by name.
type Schema map[string]Struct

// Struct describes a Go struct.
type Struct struct {
	// Fields are by JSON name. Below the status itself, those with the zero Shape are left out.
	Fields map[string]Shape
	// Condition is nil unless the struct is a condition.
	//statusgen:if Condition
	Condition *ConditionRules
}

// Shape describes a value. The zero Shape is an optional scalar, or JSON whose
// structure is unknown.
type Shape struct {
	Struct string // the name in the Schema, for a struct
	List   *Shape // the entries, for a list
	Map    *Shape // the values, for a map

	Keys   []string // the fields that tell a list's entries apart
	Merged bool     // the server merges the list by its keys; otherwise it is atomic

	Required bool
	Nullable bool
	OmitZero bool   // optional, and not valid at its zero value, though it lacks omitempty
	Pointer  bool   // so an empty value differs from none
	Default  string // as JSON
	Micro    bool   // a time with microseconds
	Since    string // a time that says when the sibling of this name last changed
}

// child returns the shape of a struct's field or a map's value.
func (s Schema) child(shape Shape, name string) Shape {
	if shape.Map != nil {
		return *shape.Map
	}
	return s[shape.Struct].Fields[name]
}

func (shape Shape) entry() Shape {
	if shape.List == nil {
		return Shape{}
	}
	return *shape.List
}

// labels names each entry of a list: by its keys, or else by its index. Entries
// of an atomic list may share their keys, and are then numbered.
func (shape Shape) labels(list []any) []string {
	labels := make([]string, len(list))
	count := map[string]int{}
	for i, entry := range list {
		if len(shape.Keys) == 0 {
			labels[i] = strconv.Itoa(i)
			continue
		}
		label := shape.key(entry)
		if count[label]++; count[label] > 1 {
			label += "#" + strconv.Itoa(count[label])
		}
		labels[i] = label
	}
	return labels
}

// key returns the keys of an entry in the form name="db",port=80.
func (shape Shape) key(entry any) string {
	fields, _ := entry.(object)
	pairs := make([]string, len(shape.Keys))
	for i, name := range shape.Keys {
		pairs[i] = fmt.Sprintf("%s=%s", name, marshal(fields[name]))
	}
	return strings.Join(pairs, ",")
}

func (shape Shape) byLabel(value any) map[string]any {
	list, _ := value.([]any)
	entries := make(map[string]any, len(list))
	for i, label := range shape.labels(list) {
		entries[label] = list[i]
	}
	return entries
}

// A node is one struct in a status, with its counterpart in another status.
type node struct {
	Struct
	path   string
	fields object
	other  object // nil if there is none
}

// walk visits the structs in value, innermost first, in a fixed order.
func (s Schema) walk(shape Shape, path string, value, other any, visit func(node)) {
	switch value := value.(type) {
	case object:
		if value == nil || shape.Struct == "" && shape.Map == nil {
			return
		}
		other, _ := other.(object)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			s.walk(s.child(shape, name), path+"."+name, value[name], other[name], visit)
		}
		if shape.Struct != "" {
			visit(node{Struct: s[shape.Struct], path: path, fields: value, other: other})
		}
	case []any:
		others := shape.byLabel(other)
		for i, label := range shape.labels(value) {
			s.walk(shape.entry(), path+"["+label+"]", value[i], others[label], visit)
		}
	}
}
