//go:build go1.24

package quiet

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/ctrlclient"
	"github.com/statuskit/statuskit/templates/internal/version"
)

const maxRetries = 5

// A statusChange is a status update of a copy that came through this client,
// and whose metadata is unchanged.
type statusChange struct {
	from, to fingerprint
	body     client.Object // the caller's object, as the server would decode it
}

// statusChange returns nil if the write is not one.
func (w *write) statusChange() *statusChange {
	if w.request == nil || w.subresource != "status" || !canHaveStatus(w.obj) {
		return nil
	}
	// A trip through JSON undoes what is no change, such as a time's nanoseconds.
	data, err := json.Marshal(w.request.body)
	if err != nil {
		return nil
	}
	body := w.decode(data, w.form)
	if body == nil {
		return nil
	}
	to := fingerprintOf(body)
	for _, from := range w.served.fingerprints(w.form, w.obj) {
		if from.metadata == to.metadata {
			return &statusChange{from, to, body}
		}
	}
	return nil
}

// sendStatus sends a status update, and again after each conflict for as long as
// the stored status is the one that the caller read.
func (w *write) sendStatus(ctx context.Context, change *statusChange, call func(client.Object) error) error {
	kept := shallowCopy(w.obj) // the fake client changes an object that it refuses
	err := w.send(ctx, func() error { return call(w.obj) })
	for retries := 0; retries < maxRetries && apierrors.IsConflict(err); retries++ {
		live := w.newObject(w.form, w.target.ObjectKey)
		if ctrlclient.GetLive(ctx, w.wrapped, "status", live) != nil ||
			live.GetUID() != kept.GetUID() ||
			version.Older(live.GetResourceVersion(), kept.GetResourceVersion()) ||
			fingerprintOf(live).status != change.from.status {
			return err
		}
		// The live object is sent, not the caller's with a new version: the status
		// subresource of some kinds stores metadata too.
		setStatus(live, change.body)
		retry := w.newWrite(w.verb, w.subresource, live, nil)
		retry.outcome = OutcomeRetried
		if err = retry.send(ctx, func() error { return call(live) }); err == nil {
			setStatus(kept, live)
			w.served.mark(kept, fingerprint{change.from.metadata, fingerprintOf(live).status})
			overwrite(w.obj, kept)
		}
	}
	return err
}
