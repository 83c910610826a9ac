//go:build go1.24

package quiet

import (
	"sync"

	"github.com/statuskit/statuskit/templates/internal/lru"
)

// All that a client remembers is in these budgets. They leave room under 64 MiB
// for the slack in Go's maps.
const (
	answerBytes  = 24 << 20
	servedBytes  = 10 << 20 // 81,920 copies
	recordBytes  = 10 << 20 // 32,768 objects
	lessonBytes  = 8 << 20  // 32,768 requests
	decodedBytes = 4 << 20
	sourceBytes  = 2 << 20 // 16,384 pairs of a kind and a namespace
	markBytes    = 2 << 20 // 16,384 retried updates
)

// The sizes of the entries, with their share of a store.
const (
	smallSize  = 128
	lessonSize = 256
	recordSize = 320
)

// A store is a bounded map that is safe for concurrent use.
type store[K comparable, V any] struct {
	mu      sync.Mutex
	entries *lru.Map[K, V]
}

func newStore[K comparable, V any](bytes int) *store[K, V] {
	return &store[K, V]{entries: lru.New[K, V](bytes)}
}

// get renews the value, so that what is in use is forgotten last.
func (s *store[K, V]) get(key K) (V, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries.Renew(key)
}

func (s *store[K, V]) put(key K, value V, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries.Put(key, value, size)
}

// update replaces a value, which is the zero value if there is none, in one step.
func (s *store[K, V]) update(key K, change func(V) (value V, size int)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old, _ := s.entries.Get(key)
	value, size := change(old)
	s.entries.Put(key, value, size)
}
