//go:build go1.24

package children

import (
	"maps"
	"slices"
)

// isSettled reports whether neither the child nor the caller's wish has changed since they last agreed.
func (a *apply) isSettled() bool {
	s := a.memo.settled
	return s.uid != "" && s.uid == a.live.GetUID() && s.version == a.live.GetResourceVersion() && s.desired == a.desired.digest
}

// isAsWanted reports whether a write would change nothing. That is so if the
// child has all that is wanted, or departs from it just as after the last write.
func (a *apply) isAsWanted(v *view) bool {
	if v.last.layout != a.desired.record().layout {
		return false
	}
	c, s := a.compare(v), &a.memo.settled
	known := s.uid == a.live.GetUID() && s.desired == a.desired.digest
	if known && slices.Contains(s.residues[:], c.residue) {
		s.version = a.live.GetResourceVersion()
		return true
	}
	// Without managedFields, only a change shows that what was added inside a list is no default.
	if len(c.differences) > 0 || known && !v.hasOwners() {
		return false
	}
	a.settle(v)
	return true
}

func (a *apply) compare(v *view) *comparison {
	wanted := v.wanted
	if a.memo.settled.ignoresStatus {
		wanted = maps.Clone(wanted)
		delete(wanted, "status")
	}
	return compare(v.root, wanted, v.fields)
}

func (a *apply) settle(v *view) {
	s := &a.memo.settled
	s.uid, s.version, s.desired = a.live.GetUID(), a.live.GetResourceVersion(), a.desired.digest
	stripped := *v
	stripped.root = &place{shape: a.shape, mark: rootMark}
	s.residues = [2]uint64{a.compare(&stripped).residue, a.compare(v).residue}
}

// settleOnAnswer takes what the server made of an apply as the best that can be had.
func (a *apply) settleOnAnswer() (*view, error) {
	v, err := a.view()
	if err != nil {
		return nil, err
	}
	if _, ours := v.root.owners.writer(); ours && v.wanted["status"] != nil {
		_, owned := v.root.field("status").owners.writer()
		a.memo.settled.ignoresStatus = !owned
	}
	a.settle(v)
	return v, nil
}
