//go:build go1.24

package children

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// merge returns what an apply of wanted would make of live, before defaults.
func merge(at *place, wanted, live any) any {
	switch wanted := wanted.(type) {
	case object:
		if fields, ok := live.(object); ok && !at.isAtomic(wanted) {
			merged := maps.Clone(fields)
			for name, value := range wanted {
				merged[name] = merge(at.field(name), value, fields[name])
			}
			return merged
		}
	case []any:
		list, ok := live.([]any)
		if keys := at.keys(); ok && keys != nil {
			return mergeEntries(at, wanted, list, keys)
		}
	}
	return wanted
}

// mergeEntries puts the wanted entries in their order, and leaves the others where they are.
func mergeEntries(at *place, wanted, live []any, keys []string) []any {
	pairs, merged, next := at.pair(wanted, live, keys), []any{}, 0
	addUpTo := func(last int) {
		for ; next <= last; next++ {
			if j := pairs[next]; j >= 0 {
				merged = append(merged, merge(at.entry(live[j], keys), wanted[next], live[j]))
			} else {
				merged = append(merged, wanted[next])
			}
		}
	}
	for j, entry := range live {
		if i := slices.Index(pairs, j); i >= 0 {
			addUpTo(i)
		} else {
			merged = append(merged, entry)
		}
	}
	addUpTo(len(wanted) - 1)
	return merged
}

// An operation is part of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	From  string `json:"from,omitempty"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// operations returns a patch from one value to another. It touches as little as
// it can, since the server may hold fields that the caller's Go types lack.
func operations(at *place, pointer string, from, to any) []operation {
	if equal(from, to) {
		return nil
	}
	switch to := to.(type) {
	case object:
		if fields, ok := from.(object); ok {
			return fieldOperations(at, pointer, fields, to)
		}
	case []any:
		list, ok := from.([]any)
		if keys := at.keys(); ok && keys != nil && len(list) > 0 {
			return entryOperations(at, pointer, list, to, keys)
		}
	}
	return []operation{{Op: "add", Path: pointer, Value: to}}
}

func fieldOperations(at *place, pointer string, from, to object) (ops []operation) {
	for _, name := range sortedKeys(from) {
		if _, stays := to[name]; !stays {
			// Adding it first makes sure that there is something to remove: a Go struct shows fields that were never stored.
			ops = append(ops, operation{Op: "add", Path: pointer + pointerTo(name), Value: ""}, operation{Op: "remove", Path: pointer + pointerTo(name)})
		}
	}
	for _, name := range sortedKeys(to) {
		ops = append(ops, operations(at.field(name), pointer+pointerTo(name), from[name], to[name])...)
	}
	return ops
}

func entryOperations(at *place, pointer string, from, to []any, keys []string) (ops []operation) {
	entry := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	pairs := at.pair(to, from, keys)
	var list []int // what the operations so far have made of the list, as indexes in from
	for j := range from {
		if slices.Contains(pairs, j) {
			list = append(list, j)
		} else {
			ops = append(ops, operation{Op: "remove", Path: entry(len(list))})
		}
	}
	for i, j := range pairs {
		if j < 0 {
			list = slices.Insert(list, i, j)
			ops = append(ops, operation{Op: "add", Path: entry(i), Value: to[i]})
			continue
		}
		if now := slices.Index(list, j); now != i {
			list = slices.Insert(slices.Delete(list, now, now+1), i, j)
			ops = append(ops, operation{Op: "move", From: entry(now), Path: entry(i)})
		}
		ops = append(ops, operations(at.entry(from[j], keys), entry(i), from[j], to[i])...)
	}
	return ops
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func pointerTo(name string) string { return "/" + pointerEscaper.Replace(name) }
