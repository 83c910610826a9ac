//go:build go1.24

package quiet

import (
	"context"
	"reflect"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// skip leaves a write out if it would change nothing, and leaves obj as the
// answer would have. change is nil unless the write is a status update.
func (w *write) skip(ctx context.Context, change *statusChange) bool {
	if w.request == nil || ctx.Err() != nil {
		return false
	}
	answer := w.foresee(ctx, change != nil && change.from == change.to)
	if answer == nil {
		return false
	}
	overwrite(w.obj, answer)
	w.report(ctx, OutcomeSkipped, nil)
	return true
}

// foresee returns the answer to a write that would change nothing, or else nil.
func (w *write) foresee(ctx context.Context, sameStatus bool) client.Object {
	r := w.request
	lesson, taught := w.lessons.get(r.key)
	taught = taught && time.Now().Before(lesson.expires)
	emptyPatch := r.empty && w.subresource == "status"
	hopeful := sameStatus || emptyPatch || taught

	// The read may be a request. It is worth one if the write might be left out,
	// or if there is no other way to know the version that the write meets.
	if len(w.served.fingerprints(w.form, w.obj)) > 0 {
		if w.known = append(w.known, revisionOf(w.obj)); !hopeful {
			return nil
		}
	}
	read, source := w.read(ctx)
	if read == nil {
		return nil
	}
	w.known = append(w.known, revisionOf(read))
	at := read.GetResourceVersion()
	outdated := r.lock != "" && r.lock != at
	taught = taught && !outdated && (!r.pinned || lesson.version == at)
	emptyPatch = emptyPatch && !outdated
	sameStatus = sameStatus && read.GetUID() == w.obj.GetUID() && (!outdated || w.retriesStatus)
	if !sameStatus && !emptyPatch && !taught ||
		version.Older(at, w.obj.GetResourceVersion()) || !w.history.shows(source.target(read), at) {
		return nil
	}

	current := w.view(ctx, source, read)
	switch now, ok := stateOf(w.wanted, current); {
	case !ok:
		return nil
	case sameStatus && now.status == r.status && !now.statusIsContent && !hasZeroStatus(current):
	case emptyPatch && !now.statusIsContent && canHaveStatus(current):
	case taught && lesson.covers(r, now):
		w.lessons.put(r.key, lesson.movedTo(now), lessonSize)
		w.served.note(w.wanted, current, fromReader)
		return w.convert(current, w.form)
	default:
		return nil
	}

	if outdated { // as after a retry, the caller keeps its spec and metadata
		kept := shallowCopy(w.obj)
		setStatus(kept, current)
		return kept
	}
	// An answer has what a cache's transform removes, which a later Update would erase.
	from := fromReader
	if whole := w.answerAt(source, read); whole != nil && whole.GetGeneration() == current.GetGeneration() &&
		fingerprintOf(whole).status == fingerprintOf(current).status {
		current, from = whole, fromServer
	}
	w.served.note(w.form, current, from)
	return current
}

// read asks the wrapped client for the object, if that starts no informer.
func (w *write) read(ctx context.Context) (client.Object, form) {
	source, ok := w.served.source(w.wanted, w.target.Namespace)
	if !ok {
		return nil, source
	}
	obj := w.newObject(source, client.ObjectKey{})
	if w.wrapped.Get(ctx, w.target.ObjectKey, obj) != nil || obj.GetResourceVersion() == "" {
		return nil, source
	}
	return obj, source
}

// view returns the revision that was read as the server would answer with it, in
// the form that the caller wants, or nil.
func (w *write) view(ctx context.Context, source form, read client.Object) client.Object {
	if source.holds(w.wanted) {
		current := w.convert(read.DeepCopyObject().(client.Object), w.wanted) // the read may be a cache's own
		if current != nil && len(current.GetManagedFields()) == 0 {
			if whole := w.answerAt(source, read); whole != nil {
				current.SetManagedFields(whole.GetManagedFields())
			}
		}
		return current
	}

	// A restore of etcd can give an answer's version to other content.
	if whole := w.answerAt(source, read); whole != nil {
		was, _ := stateOf(source, w.convert(whole, source))
		if is, ok := stateOf(source, read); ok && is.content == was.content && is.status == was.status {
			return whole
		}
	}
	if live := w.fetch(ctx, source.target(read), w.wanted); live != nil && revisionOf(live) == revisionOf(read) {
		return live
	}
	return nil
}

// answerAt returns an answer with the revision that was read, or nil.
func (w *write) answerAt(source form, read client.Object) client.Object {
	if a := w.answers.newest(source.target(read), w.wanted); a.revision == revisionOf(read) && a.uid != "" {
		return w.open(a, w.wanted)
	}
	return nil
}

// hasZeroStatus reports whether obj is typed, and cannot show if a status is stored.
func hasZeroStatus(obj client.Object) bool {
	if levelOf(obj) != levelTyped {
		return false
	}
	_, status := fieldsOf(obj)
	status = reflect.Indirect(status)
	return !status.IsValid() || status.IsZero()
}

// canHaveStatus is false for a Go type with no status field.
func canHaveStatus(obj client.Object) bool {
	if levelOf(obj) != levelTyped {
		return true
	}
	_, status := fieldsOf(obj)
	return status.IsValid()
}
