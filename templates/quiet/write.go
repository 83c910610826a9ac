//go:build go1.24

package quiet

import (
	"context"
	"encoding/json"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A write is one call of a verb.
type write struct {
	*quietClient
	outcome           Outcome // if it is sent
	verb, subresource string
	target            target

	obj    client.Object // the wrapped client decodes the answer over it
	form   form          // of obj
	wanted form          // in which the caller looks at the answer

	tracked  bool // it may store something
	answered bool // on success, obj holds the whole object

	request *request   // nil if the write cannot be left out
	known   []revision // that existed before it was sent
}

func (c *quietClient) newWrite(verb, subresource string, obj client.Object, dryRun []string) *write {
	w := &write{quietClient: c, outcome: OutcomeSent, verb: verb, subresource: subresource, obj: obj}
	f, ok := c.formOf(obj)
	if !ok {
		return w
	}
	w.form, w.wanted, w.target = f, f, f.target(obj)
	w.target.Namespace = c.scope(obj, w.target.Namespace)
	w.tracked = len(dryRun) == 0
	w.answered = w.tracked && isWholeObject(subresource)
	return w
}

// scope drops the namespace of a cluster-scoped kind, as the wrapped client does.
func (c *quietClient) scope(obj client.Object, namespace string) string {
	if namespace != "" {
		if namespaced, err := c.wrapped.IsObjectNamespaced(obj); err == nil && !namespaced {
			return ""
		}
	}
	return namespace
}

// answeredIn is for a write whose answer goes to a body that is not obj.
func (w *write) answeredIn(body client.Object) *write {
	if f, _ := w.formOf(body); w.answered && f == w.form && f.level != levelMetadata {
		w.obj = body
	} else {
		w.answered = false
	}
	return w
}

func patchVerb(patch client.Patch) string {
	if patch.Type() == types.ApplyPatchType {
		return "apply"
	}
	return "patch"
}

func (w *write) update(ctx context.Context, options *metav1.UpdateOptions, call func(client.Object) error) error {
	if w.answered && w.form.level != levelMetadata {
		if data, err := json.Marshal(w.obj); err == nil {
			w.request = w.parse("", data, options.String())
		}
	}
	change := w.statusChange()
	if w.skip(ctx, change) {
		return nil
	}
	if change != nil && w.retriesStatus {
		return w.sendStatus(ctx, change, call)
	}
	return w.send(ctx, func() error { return call(w.obj) })
}

func (w *write) patch(ctx context.Context, patch client.Patch, options *metav1.PatchOptions, call func() error) error {
	if w.answered {
		if data, err := patch.Data(w.obj); err == nil {
			w.request = w.parse(patch.Type(), data, options.String())
		}
	}
	if w.skip(ctx, nil) {
		return nil
	}
	return w.send(ctx, call)
}

// send calls the wrapped client, and remembers what came of it.
func (w *write) send(ctx context.Context, call func() error) (err error) {
	if w.tracked {
		err = w.track(call)
	} else {
		err = call()
	}
	w.report(ctx, w.outcome, err)
	return err
}

func (w *write) track(call func() error) error {
	began, last := w.history.begin(w.target)
	defer w.history.end(w.target)
	w.known = append(w.known, last)
	certain := false
	defer func() { // also after a panic, from which controllers recover
		if !certain {
			w.history.doubt(w.target)
		}
	}()

	err := call()
	if w.target.Namespace == "" && !w.target.collection {
		// A namespaced client inside this one fills in the namespace.
		w.target.Namespace = w.scope(w.obj, w.obj.GetNamespace())
	}
	if err != nil || !w.answered || w.obj.GetResourceVersion() == "" {
		certain = isRefusal(err)
		return err
	}
	w.target = w.form.target(w.obj) // the server may have chosen the name
	w.answers.keep(w.form, w.obj, w.known)
	w.history.confirm(w.target, w.obj, began, w.known, w.subresource == "" && (w.verb == "create" || w.verb == "apply"))
	if certain = !isGone(w.obj); certain {
		w.served.note(w.form, w.obj, fromServer)
		w.learn()
	}
	return nil
}

// isRefusal reports whether the server stored nothing, and said nothing against
// the cache either. An operator may get such an error on every pass.
func isRefusal(err error) bool {
	var invalid *apierrors.StatusError
	if apierrors.IsInvalid(err) && errors.As(err, &invalid) {
		// With no cause it is a failed test of a JSON patch, which is a conflict.
		return invalid.ErrStatus.Details != nil && len(invalid.ErrStatus.Details.Causes) > 0
	}
	return apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}

// isGone reports whether a write took away the last finalizer. That deletes the
// object, yet answers with the old resourceVersion, as if nothing had changed.
func isGone(answer client.Object) bool {
	grace := answer.GetDeletionGracePeriodSeconds()
	return answer.GetDeletionTimestamp() != nil && len(answer.GetFinalizers()) == 0 && (grace == nil || *grace == 0)
}

func (w *write) report(ctx context.Context, outcome Outcome, err error) {
	for _, hook := range w.hooks {
		hook(ctx, Event{
			Outcome: outcome, Verb: w.verb, Subresource: w.subresource,
			Kind: w.form.GroupVersionKind, Key: w.target.ObjectKey, Err: err,
		})
	}
}
