//go:build go1.24

package children

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statuskit/statuskit/templates/internal/lru"
)

const (
	// memoryLimit is in bytes, roughly. To forget a child is to treat it as after a restart.
	memoryLimit = 64 << 20
	memoSize    = 400
)

type childKey struct {
	schema.GroupKind
	types.NamespacedName
}

// A memo is what a Writer knows of one child.
type memo struct {
	// The last that the server said, which the cache may have yet to show.
	uid        types.UID
	version    string
	at         time.Time
	answer     Object // nil once the cache has caught up
	answerSize int
	deleted    bool // that version was the last
	unsure     bool // a write may or may not have been stored

	settled settlement
}

// memory holds the memos, and lends each to one call at a time.
type memory struct {
	mu    sync.Mutex
	memos *lru.Map[childKey, memo]
	lent  map[childKey]chan struct{} // closed on return
}

func newMemory() *memory {
	return &memory{memos: lru.New[childKey, memo](memoryLimit), lent: map[childKey]chan struct{}{}}
}

// borrow waits until no other call works on the child. Calls that raced would only meet each other's conflicts.
func (m *memory) borrow(ctx context.Context, key childKey) (memo, error) {
	for {
		m.mu.Lock()
		returned, busy := m.lent[key]
		if !busy {
			defer m.mu.Unlock()
			m.lent[key] = make(chan struct{})
			known, _ := m.memos.Get(key)
			return known, nil
		}
		m.mu.Unlock()
		select {
		case <-returned:
		case <-ctx.Done():
			return memo{}, ctx.Err()
		}
	}
}

func (m *memory) giveBack(key childKey, known memo) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known == (memo{}) {
		m.memos.Delete(key)
	} else {
		m.memos.Put(key, known, memoSize+known.answerSize)
	}
	close(m.lent[key])
	delete(m.lent, key)
}
