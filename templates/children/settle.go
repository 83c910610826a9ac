//go:build go1.24

package children

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// A settlement is a state of a child in which there was nothing to write.
type settlement struct {
	uid     types.UID
	version string
	content hash.Digest // of the live child, if its status does not matter
	input   hash.Digest // of the caller's arguments
	desired hash.Digest

	residues      [2]hash.Digest // as seen without managedFields, and with them
	ignoresStatus bool           // the kind has a status subresource
}

// isSettled reports whether neither the child nor the caller's arguments have changed
// since they last agreed. Most calls end here, so it encodes neither.
func (a *apply) isSettled() bool {
	s := &a.memo.settled
	if s.input != a.input || s.uid == "" || s.uid != a.live.GetUID() ||
		s.version != a.live.GetResourceVersion() && s.content != contentDigest(a.live) {
		return false
	}
	s.version = a.live.GetResourceVersion()
	return true
}

// inputDigest stands for all that newDesired reads.
func inputDigest(t *target, child Object, opts applyOptions) hash.Digest {
	d := hash.Of(t.gvk).And(hash.Value(reflect.ValueOf(t.controller))).And(hash.Of(opts.recreate)).With(opts.createOnly...)
	if u, ok := child.(runtime.Unstructured); ok {
		return d.And(hash.Object(u.UnstructuredContent()))
	}
	return d.And(hash.Value(reflect.ValueOf(child)))
}

// contentDigest stands for all of a live child that a write to its status leaves alone.
func contentDigest(live Object) hash.Digest {
	if u, ok := live.(runtime.Unstructured); ok {
		meta, _ := u.UnstructuredContent()["metadata"].(object)
		return hash.Object(u.UnstructuredContent(), "metadata", "status").And(hash.Object(meta, "resourceVersion", "managedFields"))
	}
	d := hash.Value(reflect.ValueOf([]any{live.GetLabels(), live.GetAnnotations(), live.GetFinalizers(), live.GetOwnerReferences()}))
	v := reflect.ValueOf(live).Elem()
	for _, f := range infoOf(v.Type()).fields {
		if field, err := v.FieldByIndexErr(f.Index); err == nil && f.name != "metadata" && f.name != "status" {
			d = d.And(hash.Value(field))
		}
	}
	return d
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
		a.renewSettlement(v)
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
	stripped := *v
	stripped.root = &place{shape: a.shape, mark: rootMark}
	a.memo.settled.residues = [2]hash.Digest{a.compare(&stripped).residue, a.compare(v).residue}
	a.renewSettlement(v)
}

func (a *apply) renewSettlement(v *view) {
	s := &a.memo.settled
	s.uid, s.version, s.input, s.desired = a.live.GetUID(), a.live.GetResourceVersion(), a.input, a.desired.digest
	if s.content = 0; s.ignoresStatus || v.wanted["status"] == nil {
		s.content = contentDigest(a.live)
	}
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
