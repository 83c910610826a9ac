//go:build go1.24

package children

import (
	"context"
	"errors"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statuskit/statuskit/templates/internal/version"
)

const (
	// maxRaces is how often someone may write between a read from the server and our write.
	maxRaces = 5
	// answerLife is how long an answer hides older reads. It must end, because after
	// a restore of etcd the older version is the true one.
	answerLife = time.Minute
)

// errStale asks for another attempt, on a read from the server.
var errStale = errors.New("the cached object does not tell enough")

// A lostRace is an error which says that the child is not as it was read.
type lostRace struct{ error }

func (e lostRace) Unwrap() error { return e.error }

// A call is one Apply or Delete. It keeps track of the child's latest state.
type call struct {
	*target
	api    endpoint
	memo   memo
	live   Object // nil if the child is absent
	fresh  bool   // live came from the server during this call
	result Result
}

// withMemo runs work with the child's memo, which no other call has meanwhile.
func (c *call) withMemo(ctx context.Context, m *memory, work func(context.Context) error) (err error) {
	key := childKey{c.gvk.GroupKind(), c.NamespacedName}
	if c.memo, err = m.borrow(ctx, key); err != nil {
		return err
	}
	defer func() { m.giveBack(key, c.memo) }()
	return work(ctx)
}

// retry makes attempts until one meets no conflict.
func (c *call) retry(ctx context.Context, attempt func(context.Context) error) error {
	for races, err := 0, c.read(ctx); ; err = c.refresh(ctx) {
		if err != nil {
			return err
		}
		wasFresh := c.fresh
		err := attempt(ctx)
		lost := errors.As(err, new(lostRace))
		if lost && wasFresh {
			races++
		}
		if !lost && !errors.Is(err, errStale) || races == maxRaces {
			return err
		}
	}
}

// read takes the child from the cache, unless the Writer knows better.
func (c *call) read(ctx context.Context) error {
	m := &c.memo
	cached, err := c.api.cached(ctx)
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return err
	case m.unsure, err != nil && m.answer != nil: // not yet seen and already deleted look the same
		return c.refresh(ctx)
	case err != nil:
		return nil
	}
	seen := cached.GetResourceVersion()
	switch {
	case m.version == "", cached.GetUID() == "", version.Older(m.version, seen), seen == m.version && !m.deleted:
		c.live, m.answer, m.answerSize, m.deleted = cached, nil, 0, false
	case cached.GetUID() != m.uid, !version.AtLeast(m.version, seen), time.Since(m.at) > answerLife:
		return c.refresh(ctx)
	case m.deleted:
	case reflect.TypeOf(m.answer) == c.goType && m.answer.GetObjectKind().GroupVersionKind() == c.gvk:
		c.live = m.answer
	default:
		return c.refresh(ctx)
	}
	return nil
}

// refresh reads the child from the server.
func (c *call) refresh(ctx context.Context) error {
	live, err := c.api.get(ctx)
	switch {
	case apierrors.IsNotFound(err):
		c.noteDeleted()
		c.fresh = true
	case err != nil:
		return err
	default:
		c.noteAnswer(live)
	}
	return nil
}

func (c *call) noteAnswer(live Object) {
	live.GetObjectKind().SetGroupVersionKind(c.gvk)
	c.live, c.fresh = live, true
	c.memo = memo{
		uid: live.GetUID(), version: live.GetResourceVersion(), at: time.Now(),
		answer: live, answerSize: len(marshal(live)), settled: c.memo.settled,
	}
}

func (c *call) noteDeleted() {
	if c.live != nil {
		c.memo.uid, c.memo.version = c.live.GetUID(), c.live.GetResourceVersion()
	}
	c.live, c.memo = nil, memo{uid: c.memo.uid, version: c.memo.version, at: time.Now(), deleted: true}
}

// send makes a write. Until it is answered, even if it panics, it may have been stored.
func (c *call) send(write func() error) error {
	c.memo.unsure = true
	err := write()
	c.memo.unsure = err != nil && !isRefusal(err)

	// The server calls a wrong UID invalid.
	replaced := len(invalidFields(err)) > 0 && invalidFields(err)[0].Field == "metadata.uid"
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || c.live != nil && (apierrors.IsNotFound(err) || replaced) {
		return lostRace{err}
	}
	return err
}

// checkOwned believes only the server that the child is someone else's.
func (c *call) checkOwned(adopt bool) error {
	err := c.checkOwner(c.live, adopt)
	if err != nil && !c.fresh {
		return errStale
	}
	return err
}

// delete deletes the child, if it is ours.
func (c *call) delete(ctx context.Context) error {
	return c.retry(ctx, func(ctx context.Context) error {
		if c.live == nil {
			return nil
		}
		if err := c.checkOwned(false); err != nil || c.live.GetDeletionTimestamp() != nil {
			return err
		}
		return c.deleteLive(ctx)
	})
}

// deleteLive deletes the very object that was read, with the owners that it then had.
func (c *call) deleteLive(ctx context.Context) error {
	uid, lock, background := c.live.GetUID(), c.live.GetResourceVersion(), metav1.DeletePropagationBackground
	opts := metav1.DeleteOptions{PropagationPolicy: &background, Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &lock}}
	switch err := c.send(func() error { return c.api.delete(ctx, opts) }); {
	case err == nil:
		c.result.Outcome = Deleted
	case !apierrors.IsNotFound(err):
		return err
	}
	c.noteDeleted()
	return nil
}
