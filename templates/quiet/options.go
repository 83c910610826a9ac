//go:build go1.24

package quiet

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Option configures [Wrap].
type Option func(*quietClient)

// WithHook has hook called for each write that is sent, left out or sent again,
// on the caller's goroutine.
func WithHook(hook func(context.Context, Event)) Option {
	return func(c *quietClient) {
		if hook != nil {
			c.hooks = append(c.hooks, hook)
		}
	}
}

// WithoutStatusRetry lets every conflict stand, so that a status update remains
// a lock on the whole object.
func WithoutStatusRetry() Option {
	return func(c *quietClient) { c.retriesStatus = false }
}

// Event is what a hook is told.
type Event struct {
	Outcome     Outcome
	Verb        string // create, update, patch, apply, delete or deletecollection
	Subresource string // empty for the object itself
	Kind        schema.GroupVersionKind
	Key         client.ObjectKey // with no name for deletecollection
	Err         error            // what the wrapped client returned
}

// Outcome says what became of a write.
type Outcome string

// Each call is either sent or skipped. Retries follow a status update that was
// sent and met a conflict.
const (
	OutcomeSent    Outcome = "sent"
	OutcomeSkipped Outcome = "skipped"
	OutcomeRetried Outcome = "retried"
)
