//go:build go1.24

package engine

import "maps"

// A plan is one write. Its statuses show only what the Go type, and perhaps a
// cache's transform, let through: the server may hold more.
type plan struct {
	stored object // the whole status at the locked version
	next   object // the whole status afterwards
	mine   object // the owned parts of next
	blank  bool   // stored shows nothing, so the object may have no status at all
	first  object // next, if that is so
}

// derive sets the owned parts that follow from the rest of obj.
func (w *Writer[T, S]) derive(obj *T) {
	//statusgen:if Conditions
	w.kind.Conditions.derive(obj, &w.owned)
	if w.kind.SetObservedGeneration != nil && !w.manualGeneration && w.owned.ownsField("observedGeneration") {
		w.kind.SetObservedGeneration(obj, w.kind.Meta(obj).Generation)
	}
}

// wanted returns the caller's status, as it would be stored over base.
func (a *application[T, S]) wanted(base object) object {
	want := a.want
	//statusgen:if Default
	want = a.kind.Schema.withDefaults(a.kind.Root, want, base)
	return want
}

// plan works out the write that gives the owned parts of the stored status the
// caller's values. It returns nil if they have them already.
func (a *application[T, S]) plan() (*plan, error) {
	schema, root, stored := a.kind.Schema, a.kind.Root, a.stored
	status := schema[root.Struct]

	// Derived parts may depend on other writers' parts, so they are worked out
	// anew for each version. Passing through the Go type also brings defaults
	// into the form in which they will be read back.
	obj := new(T)
	if a.want != nil || stored != nil {
		if err := convert(a.owned.join(status, stored, a.owned.mine(a.wanted(stored))), a.kind.Status(obj)); err != nil {
			return nil, err
		}
	}
	a.kind.Meta(obj).Generation = a.note.specGeneration
	a.derive(obj)
	whole, err := a.kind.encode(a.kind.Status(obj))
	if err != nil {
		return nil, err
	}

	mine, old := a.owned.mine(whole), a.owned.mine(stored)
	//statusgen:if Keys Condition
	if err := schema.validate(root, mine, old); err != nil {
		return nil, err
	}
	//statusgen:if Condition Since
	schema.walk(root, "status", mine, old, func(n node) {
		//statusgen:if Condition
		n.cutMessage(a.kind.BuiltIn)
		schema.carryTimes(n, a.clock == nil)
	})
	if (mine == nil) == (old == nil) && schema.equal(root, mine, old) {
		return nil, nil
	}
	//statusgen:if Condition Since
	schema.walk(root, "status", mine, old, func(n node) { schema.stampTimes(n, a.time()) })

	zero, err := a.kind.encode(new(S))
	if err != nil {
		return nil, err
	}
	p := &plan{stored: stored, mine: mine, next: a.owned.join(status, stored, mine), blank: schema.equal(root, stored, zero)}
	if p.blank {
		// The first status must have all required fields, whoever owns them.
		p.first = maps.Clone(mine)
		for name, value := range whole {
			if _, set := mine[name]; !set && status.Fields[name].Required {
				p.first[name] = value
			}
		}
	}
	return p, nil
}

// appliable reports whether an apply of the owned parts would carry out p.
func (a *application[T, S]) appliable(p *plan) bool {
	schema, root := a.kind.Schema, a.kind.Root
	//statusgen:if Keys
	for name, field := range schema[root.Struct].Fields {
		if a.owned.shares(name) && !field.Merged {
			return false // it would replace the whole list
		}
	}
	// An apply cannot remove what another manager, or an earlier Update, has a share
	// in. And the required fields that it sent for others would go with the next one.
	return !schema.removes(root, p.stored, p.next) && len(p.first) <= len(p.mine) && fitsYAML(p.mine)
}
