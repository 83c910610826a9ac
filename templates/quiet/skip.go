//go:build go1.24

package quiet

import (
	"context"
	"errors"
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

	current, err := w.view(ctx, source, read)
	if err != nil {
		return nil
	}
	switch now, err := stateOf(w.wanted, current); {
	case err != nil:
		return nil
	case sameStatus && now.status == r.status && !now.statusIsContent && !hasZeroStatus(current):
	case emptyPatch && !now.statusIsContent && canHaveStatus(current):
	case taught && lesson.covers(r, now):
		w.lessons.put(r.key, lesson.movedTo(now), lessonSize)
	default:
		return nil
	}

	if outdated { // as after a retry, the caller keeps its spec and metadata
		kept := shallowCopy(w.obj)
		setStatus(kept, current)
		return kept
	}
	w.served.note(w.wanted, current, fromReader)
	if current, err = w.convert(current, w.form); err != nil {
		return nil
	}
	return current
}

// read asks the wrapped client for the object, if that starts no informer.
func (w *write) read(ctx context.Context) (client.Object, form) {
	source, ok := w.served.source(w.wanted, w.target.Namespace)
	if !ok {
		return nil, source
	}
	obj, err := w.newObject(source, client.ObjectKey{})
	if err != nil || w.wrapped.Get(ctx, w.target.ObjectKey, obj) != nil || obj.GetResourceVersion() == "" {
		return nil, source
	}
	return obj, source
}

// view returns the revision that was read as the server would answer with it,
// in the form that the caller wants.
func (w *write) view(ctx context.Context, source form, read client.Object) (client.Object, error) {
	t := source.target(read)
	var answer client.Object
	if !source.holds(w.wanted) || len(read.GetManagedFields()) == 0 {
		if a := w.answers.newest(t, w.wanted); a.revision == revisionOf(read) && a.uid != "" {
			answer, _ = w.decode(a.data, w.wanted)
		}
	}
	if source.holds(w.wanted) {
		current, err := w.convert(read.DeepCopyObject().(client.Object), w.wanted) // the read may be a cache's own
		if err == nil && answer != nil {
			current.SetManagedFields(answer.GetManagedFields())
		}
		return current, err
	}
	if answer != nil && w.agrees(answer, source, read) {
		return answer, nil
	}
	live, err := w.fetch(ctx, t, w.wanted)
	if err == nil && revisionOf(live) != revisionOf(read) {
		return nil, errors.New("the cache is behind")
	}
	return live, err
}

// agrees reports whether an answer has all that was read. A restore of etcd can
// give its version to other content.
func (w *write) agrees(answer client.Object, source form, read client.Object) bool {
	converted, err := w.convert(answer, source)
	if err != nil {
		return false
	}
	a, errA := stateOf(source, converted)
	b, errB := stateOf(source, read)
	return errA == nil && errB == nil && a.content == b.content && a.status == b.status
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
