//go:build go1.24

package children

import (
	"reflect"
	"slices"
	"strconv"
)

// A removal takes from a live object what an earlier Apply set and this one omits.
//
// An apply does so by itself only if the Writer is alone. It keeps what an Update
// once wrote too, removes what a webhook added beside our last entry, and turns
// an emptied object into null. Those cases need a patch.
type removal struct {
	last       record
	needsPatch bool
	released   []operation // take entries that stay out of the Writer's managedFields
	reverted   []Revert
}

// visit returns what remains of live, or nil. wanted is nil if it is omitted.
func (r *removal) visit(at *place, wanted, live any) any {
	if !r.wasApplied(at) {
		return live
	}
	if wanted == nil && at.step.isEntry() {
		return r.dropEntry(at, live)
	}
	if wanted == nil && (at.owners.ownWhole() || !isContainer(live)) {
		return r.dropValue(at, live)
	}
	switch live := live.(type) {
	case object:
		fields, _ := wanted.(object)
		rest := object{}
		for name, value := range live {
			if value = r.visit(at.field(name), fields[name], value); value != nil || live[name] == nil {
				rest[name] = value
			}
		}
		if at.shape.builtIn && live["serviceAccountName"] != nil && rest["serviceAccountName"] == nil {
			delete(rest, "serviceAccount") // the server keeps a copy there, and would copy it back
			r.needsPatch = true
		}
		if wanted == nil {
			return r.dropObject(at, rest)
		}
		r.needsPatch = r.needsPatch || len(fields) == 0 && len(rest) < len(live)
		return rest
	case []any:
		return r.visitEntries(at, wanted, live)
	}
	return live
}

// wasApplied reports whether an Apply set the value at p or one in it, and nobody has changed that since.
func (r *removal) wasApplied(p *place) bool {
	return slices.ContainsFunc(p.owners, func(o owner) bool {
		// The Writer's own patch counts as an Update, until the apply that follows it.
		return o.isWriter() && !o.above || o.self && r.last.has(p)
	})
}

func (p *place) isAppliedByOthers() bool {
	return slices.ContainsFunc(p.owners, func(o owner) bool { return o.applies && !o.self && o.ownsItself() })
}

// note learns whether the server would keep the value at p for another owner.
func (r *removal) note(p *place) {
	r.needsPatch = r.needsPatch || slices.ContainsFunc(p.owners, func(o owner) bool { return !o.isWriter() })
}

func (r *removal) dropValue(at *place, live any) any {
	// Without a mark it was CreateOnly, and the Writer only repeated the other owner's value.
	if at.isAppliedByOthers() || len(at.owners.others()) > 0 && !r.last.mayHave(at) {
		return live
	}
	r.note(at)
	return nil
}

func (r *removal) visitEntries(at *place, wanted any, live []any) any {
	keys := at.keys()
	if keys == nil {
		return live
	}
	entries, _ := wanted.([]any)
	paired := make([]any, len(live))
	for i, j := range at.pair(entries, live, keys) {
		if j >= 0 {
			paired[j] = entries[i]
		}
	}
	rest := []any{}
	for j, entry := range live {
		if entry = r.visit(at.entry(entry, keys), paired[j], entry); entry != nil {
			rest = append(rest, entry)
		}
	}
	if wanted == nil && len(rest) == 0 {
		r.note(at)
		return nil
	}
	r.needsPatch = r.needsPatch || len(entries) == 0 && len(rest) < len(live)
	return rest
}

// dropEntry keeps or removes an entry whole, since a part of one is seldom valid.
func (r *removal) dropEntry(at *place, live any) any {
	if at.isAppliedByOthers() {
		return live
	}
	// Whoever owns the entry itself made it, with the values that the Writer then applied.
	editors := slices.DeleteFunc(at.owners.others(), owner.ownsItself)
	if r.wasEdited(at, live, editors) {
		if ours, ok := at.owners.writer(); ok {
			r.released = append(r.released, operation{Op: "remove", Path: "/metadata/managedFields/" + strconv.Itoa(ours.index) + "/fieldsV1" + ours.pointer})
		}
		r.needsPatch = true
		return live
	}
	for _, o := range editors {
		r.reverted = append(r.reverted, Revert{Path: at.path().String(), Manager: o.name})
	}
	r.note(at)
	return nil
}

// wasEdited reports whether one of editors has changed a value in live that an Apply had set.
func (r *removal) wasEdited(at *place, live any, editors owners) bool {
	if !slices.ContainsFunc(at.owners, func(o owner) bool { return editors.has(o.manager) }) {
		return false
	}
	if at.owners.taken() {
		return r.last.mayHave(at)
	}
	switch live := live.(type) {
	case object:
		return slices.ContainsFunc(sortedKeys(live), func(name string) bool { return r.wasEdited(at.field(name), live[name], editors) })
	case []any:
		keys := at.keys()
		return keys != nil && slices.ContainsFunc(live, func(entry any) bool { return r.wasEdited(at.entry(entry, keys), entry, editors) })
	}
	return false
}

// dropObject decides on what is left in an omitted object, once the Writer's fields are gone.
func (r *removal) dropObject(at *place, rest object) any {
	// An optional struct takes along its defaults, which belong to nobody or to
	// the Update that first wrote it. The keys of a map are independent.
	if at.isOptionalStruct() {
		ours, _ := at.owners.writer()
		for name := range rest {
			inner := at.field(name)
			if !slices.ContainsFunc(inner.owners.others(), func(o owner) bool { return o.applies || !at.owners.shares(o.manager, ours) }) {
				delete(rest, name)
			}
		}
	}
	if len(rest) > 0 {
		r.needsPatch = true
		return rest
	}
	r.note(at)
	return nil
}

func (p *place) isOptionalStruct() bool {
	if p.shape.kind() == reflect.Invalid {
		return !slices.Contains([]string{"metadata", "labels", "annotations"}, p.step.field)
	}
	return p.shape.optional && p.shape.kind() == reflect.Struct
}
