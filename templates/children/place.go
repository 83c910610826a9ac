//go:build go1.24

package children

import (
	"fmt"
	"slices"
)

// A place is a path, with all that is known of the value there. Each walk over
// a child descends through places.
type place struct {
	parent *place
	step   step
	shape  shape
	owners owners
	mark   mark
	vague  bool // it is in a list entry whose mark changes when defaults are added
}

func (p *place) path() path {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.path(), p.step)
}

func (p *place) field(name string) *place {
	s := step{field: name}
	return &place{parent: p, step: s, shape: p.shape.field(name), owners: p.owners.below(s), mark: p.mark.then(name), vague: p.vague}
}

// entry returns the place of an entry in the list at p. Without keys, only its mark means anything.
func (p *place) entry(entry any, keys []string) *place {
	inner := &place{parent: p, step: p.stepTo(entry, keys), shape: p.shape.entry(), vague: p.vague}
	inner.owners = p.owners.below(inner.step)

	// A mark must not depend on managedFields, so a custom resource's keys are guessed.
	name, named := keyValue(entry, "name").(string)
	fields, isObject := entry.(object)
	switch {
	case p.shape.keys != nil:
		inner.mark = p.mark.then(p.stepTo(entry, p.shape.keys).String())
	case named:
		inner.mark = p.mark.then(name)
	case isObject:
		inner.mark, inner.vague = p.mark, true
		for _, name := range sortedKeys(fields) {
			if !isContainer(fields[name]) {
				inner.mark = inner.mark.then(name).then(fmt.Sprint(fields[name]))
			}
		}
	default:
		inner.mark = p.mark.then(fmt.Sprint(entry))
	}
	return inner
}

func (p *place) stepTo(entry any, keys []string) step {
	s := step{keys: make(object, len(keys))}
	for _, key := range keys {
		if value := keyValue(entry, key); value != nil {
			s.keys[key] = value
		} else if key == "protocol" && p.shape.builtIn {
			s.keys[key] = defaultProtocol
		}
	}
	return s
}

// keys returns the keys of the list at p, or nil if it is atomic as far as is known.
func (p *place) keys() []string {
	if keys := p.owners.listKeys(); keys != nil || p.owners.taken() {
		return keys
	}
	return p.shape.keys
}

// pair returns for each wanted entry of the list at p the index of the live one, or -1.
func (p *place) pair(wanted, live []any, keys []string) []int {
	byKeys := make(map[string]int, len(live))
	for i, entry := range slices.Backward(live) {
		byKeys[p.stepTo(entry, keys).String()] = i
	}
	pairs := make([]int, len(wanted))
	for i, entry := range wanted {
		name := p.stepTo(entry, keys).String()
		if j, ok := byKeys[name]; ok {
			pairs[i] = j
			delete(byKeys, name)
		} else {
			pairs[i] = -1
		}
	}
	// An entry that leaves a key to its default is one that the Writer owns, but for that key.
	for i, entry := range wanted {
		s := p.stepTo(entry, keys)
		for j := 0; pairs[i] < 0 && len(s.keys) < len(keys) && j < len(live); j++ {
			if !slices.Contains(pairs, j) && s.matches(live[j]) && p.entry(live[j], keys).leavesToDefault(keys, s) {
				pairs[i] = j
			}
		}
	}
	return pairs
}

// leavesToDefault reports whether the entry at p may be the one whose keys are partly in s.
func (p *place) leavesToDefault(keys []string, s step) bool {
	ours, ok := p.owners.writer()
	if !ok {
		_, listIsOurs := p.parent.owners.writer()
		return !listIsOurs
	}
	return !slices.ContainsFunc(keys, func(key string) bool { return s.keys[key] == nil && ours.fields["f:"+key] != nil })
}

func isContainer(value any) bool {
	switch value.(type) {
	case object, []any:
		return true
	}
	return false
}
