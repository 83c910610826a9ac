//go:build go1.24

package children

import (
	"slices"
	"strings"
)

var resourceVersion = fieldPath("metadata", "resourceVersion")

// firstOwner is the manager that the server makes up for an object without managedFields.
const firstOwner = "before-first-apply"

// report adds to the result what a write did to the child that was before.
func (a *apply) report(before *view, more []Revert) error {
	after, err := a.settleOnAnswer()
	if err != nil {
		return err
	}
	if equal(resourceVersion.put(before.fields, nil), resourceVersion.put(after.fields, nil)) {
		return nil // at most managedFields changed
	}
	a.result.Outcome = Updated
	if resourceVersion.in(before.fields) == resourceVersion.in(after.fields) {
		a.memo = memo{unsure: true} // it was a dry run, or removed the last finalizer
	}

	reverted := slices.DeleteFunc(more, func(r Revert) bool {
		return r.Manager == a.fieldManager || r.Manager == firstOwner || strings.HasSuffix(r.Path, a.recordKey)
	})
	for _, r := range a.edits(before, after) {
		if !slices.ContainsFunc(reverted, func(other Revert) bool { return strings.HasPrefix(r.Path+".", other.Path+".") }) {
			reverted = append(reverted, r)
		}
	}
	reverted = append(reverted, a.result.Reverted...)
	slices.SortFunc(reverted, func(x, y Revert) int { return strings.Compare(x.Path+"\x00"+x.Manager, y.Path+"\x00"+y.Manager) })
	a.result.Reverted = slices.Compact(reverted)
	return nil
}

// edits returns the differences that others had made, and that the write has undone.
func (a *apply) edits(before, after *view) (undone []Revert) {
	last := before.last
	if _, applied := before.root.owners.writer(); last.layout == "" && applied {
		last = a.desired.record() // someone has removed the annotation too
	}
	sameLayout := last.layout == a.desired.record().layout
	root := before.root
	if ours, ok := after.root.owners.writer(); ok && !before.hasOwners() {
		root = &place{shape: a.shape, owners: owners{ours}, mark: rootMark} // for the keys of lists
	}
	for _, d := range compare(root, before.wanted, before.fields).differences {
		p := d.at.path()
		if equal(d.live, p.in(after.fields)) {
			continue
		}
		_, ours := d.at.owners.writer()
		editors := a.editors(before, d.at)
		switch {
		case d.reordered && sameLayout, d.live == nil && (sameLayout || last.has(d.at)):
			undone = append(undone, Revert{Path: p.String()})
		case d.reordered, d.live == nil, ours:
		case len(editors) > 0:
			undone = append(undone, Revert{Path: p.String(), Manager: editors[0].name})
		}
	}
	return undone
}

// editors returns the other parties that own the value at p. Whoever made the
// owner reference is none, unless it changed what an Apply set: that is the
// operator itself, from before it had a Writer.
func (a *apply) editors(v *view, p *place) owners {
	others := p.owners.others()
	if a.controller == nil || v.last.has(p) {
		return others
	}
	makers := v.root.field("metadata").field("ownerReferences").entry(object{"uid": string(a.controller.UID)}, []string{"uid"}).owners
	return slices.DeleteFunc(others, func(o owner) bool { return makers.has(o.manager) })
}
