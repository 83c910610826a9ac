//go:build go1.24

package engine

import "maps"

// A plan is one write.
type plan struct {
	stored object // the whole status at the locked version
	next   object // the whole status afterwards
	mine   object // the owned parts of next
	blank  bool   // the object may have no status at all
}

// plan works out the write that gives the owned parts of stored the values that
// they have in want. It returns nil if they have them already.
func (w *Writer[T, S]) plan(stored, want object, generation int64) (*plan, error) {
	schema, root := w.kind.Schema, w.kind.Root
	status := schema[root.Struct]

	// Derived parts may depend on other writers' parts, so they are worked out
	// anew for each version. Passing through the Go type also brings defaults
	// into the form in which they will be read back.
	mine, _ := w.owned.split(schema.withDefaults(root, want, stored))
	obj := new(T)
	if want != nil || stored != nil {
		if err := convert(w.owned.join(status, stored, mine), w.kind.Status(obj)); err != nil {
			return nil, err
		}
	}
	w.kind.Meta(obj).Generation = generation
	w.derive(obj)
	whole, err := w.kind.encode(w.kind.Status(obj))
	if err != nil {
		return nil, err
	}

	mine, _ = w.owned.split(whole)
	old, _ := w.owned.split(stored)
	if err := schema.validate(root, mine, old); err != nil {
		return nil, err
	}
	schema.walk(root, "status", mine, old, func(n node) {
		n.cutMessage()
		schema.carryTimes(n, w.clock == nil)
	})
	if (mine == nil) == (old == nil) && schema.equal(root, mine, old) {
		return nil, nil
	}
	now := w.now()
	schema.walk(root, "status", mine, old, func(n node) { schema.stampTimes(n, now) })

	p := &plan{stored: stored, mine: mine, next: w.owned.join(status, stored, mine)}
	zero, err := w.kind.encode(new(S))
	if err != nil {
		return nil, err
	}
	if p.blank = schema.equal(root, stored, zero); p.blank && w.owned.partial {
		// The first status must have all required fields, whoever owns them.
		p.next = maps.Clone(mine)
		for name, value := range whole {
			if _, set := mine[name]; !set && status.Fields[name].Required {
				p.next[name] = value
			}
		}
	}
	return p, nil
}

// needsJSONPatch reports whether an apply would not do. An apply cannot remove
// what another manager, or an earlier Update, has a share in. And the required
// fields that it sent for others would go again with the next apply.
func (w *Writer[T, S]) needsJSONPatch(p *plan) bool {
	return w.kind.Schema.missing(w.kind.Root, "status", p.stored, p.next) != "" || p.blank && len(p.next) > len(p.mine) || !fitsYAML(p.next)
}

// applied returns the status to apply: the owned parts, with the whole of any
// atomic list that holds some of them.
func (w *Writer[T, S]) applied(p *plan) object {
	status := maps.Clone(p.mine)
	for name, value := range p.next {
		list, _ := value.([]any)
		if w.owned.shares(name) && (len(list) == 0 || !w.kind.Schema.child(w.kind.Root, name).Merged) {
			status[name] = value
		}
	}
	return status
}
