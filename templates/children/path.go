//go:build go1.24

package children

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// An object is decoded JSON. Its values are objects, []any, strings, int64s,
// float64s, bools and nils. Objects share values, so none is changed once built.
type object = map[string]any

// A step leads to a field of an object, or to an entry of a list.
type step struct {
	field string
	keys  object // of an entry; one in a set of scalars has the key ""
	index int    // of an entry, plus one, if there are no keys
}

func (s step) isEntry() bool { return s.keys != nil || s.index > 0 }

// String spells s as the API server does.
func (s step) String() string {
	if !s.isEntry() {
		return "." + s.field
	}
	if s.keys == nil {
		return "[" + strconv.Itoa(s.index-1) + "]"
	}
	var pairs []string
	for _, key := range sortedKeys(s.keys) {
		if text, ok := s.keys[key].(string); ok {
			pairs = append(pairs, key+"="+strconv.Quote(text))
		} else {
			pairs = append(pairs, key+"="+string(marshal(s.keys[key])))
		}
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

// find returns the index of the entry that s leads to, or -1.
func (s step) find(list []any) int {
	if s.keys == nil && s.index <= len(list) {
		return s.index - 1
	}
	return slices.IndexFunc(list, s.matches)
}

func (s step) matches(entry any) bool {
	for key, want := range s.keys {
		if got := keyValue(entry, key); !equal(got, want) && (got != nil || key != "protocol" || want != defaultProtocol) {
			return false
		}
	}
	return s.keys != nil
}

// defaultProtocol is the only default among the keys of built-in lists.
const defaultProtocol = "TCP"

func keyValue(entry any, key string) any {
	if key == "" {
		return entry
	}
	fields, _ := entry.(object)
	return fields[key]
}

// in returns the value that s leads to from parent, or nil.
func (s step) in(parent any) any {
	if !s.isEntry() {
		fields, _ := parent.(object)
		return fields[s.field]
	}
	list, _ := parent.([]any)
	if i := s.find(list); i >= 0 {
		return list[i]
	}
	return nil
}

// A path leads from the root of an object to a value in it.
type path []step

func fieldPath(names ...string) path {
	p := make(path, len(names))
	for i, name := range names {
		p[i].field = name
	}
	return p
}

func (p path) String() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString(s.String())
	}
	return strings.TrimPrefix(text.String(), ".")
}

// in returns the value at p, or nil.
func (p path) in(value any) any {
	for _, s := range p {
		value = s.in(value)
	}
	return value
}

// entry returns the path of the innermost list entry around p, which is empty if there is none.
func (p path) entry() path {
	for len(p) > 0 && !p[len(p)-1].isEntry() {
		p = p[:len(p)-1]
	}
	return p
}

// put returns a copy of root with value at p, or with nothing there if value is
// nil. It adds missing objects on the way, but no list entries.
func (p path) put(root object, value any) object {
	changed, _ := p.putIn(root, value).(object)
	return changed
}

func (p path) putIn(parent, value any) any {
	if len(p) == 0 {
		return value
	}
	inner := p[1:].putIn(p[0].in(parent), value)
	if p[0].isEntry() {
		list, _ := parent.([]any)
		i := p[0].find(list)
		switch {
		case i < 0:
			return parent
		case inner == nil:
			return slices.Delete(slices.Clone(list), i, i+1)
		}
		return slices.Replace(slices.Clone(list), i, i+1, inner)
	}
	if parent == nil && inner == nil {
		return nil
	}
	old, _ := parent.(object)
	fields := object{}
	maps.Copy(fields, old)
	if fields[p[0].field] = inner; inner == nil {
		delete(fields, p[0].field)
	}
	return fields
}

func equal(a, b any) bool { return reflect.DeepEqual(a, b) }

func sortedKeys(o object) []string { return slices.Sorted(maps.Keys(o)) }

// marshal is for values that are known to have a JSON form.
func marshal(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
