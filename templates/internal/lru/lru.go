//go:build go1.24

// Package lru holds the values most recently stored, up to a total size.
package lru

import "container/list"

// Map forgets the values that were stored longest ago. Get does not renew a
// value. A Map is not safe for concurrent use.
type Map[K comparable, V any] struct {
	limit, size int
	byKey       map[K]*list.Element
	order       list.List // of entry[K, V], newest first
}

type entry[K comparable, V any] struct {
	key   K
	value V
	size  int
}

// New returns a Map in which the sizes add up to at most limit.
func New[K comparable, V any](limit int) *Map[K, V] {
	return &Map[K, V]{limit: limit, byKey: map[K]*list.Element{}}
}

// Get returns the value for key, if the Map still has it.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	if e := m.byKey[key]; e != nil {
		return e.Value.(entry[K, V]).value, true
	}
	return value, false
}

// Renew is Get, and makes the value count as just stored.
func (m *Map[K, V]) Renew(key K) (value V, ok bool) {
	if e := m.byKey[key]; e != nil {
		m.order.MoveToFront(e)
		return e.Value.(entry[K, V]).value, true
	}
	return value, false
}

// Put replaces the value for key. One that is over the limit by itself is not kept.
func (m *Map[K, V]) Put(key K, value V, size int) {
	m.Delete(key)
	if size > m.limit {
		return
	}
	for m.size+size > m.limit {
		m.Delete(m.order.Back().Value.(entry[K, V]).key)
	}
	m.byKey[key] = m.order.PushFront(entry[K, V]{key, value, size})
	m.size += size
}

// Delete forgets the value for key.
func (m *Map[K, V]) Delete(key K) {
	if e := m.byKey[key]; e != nil {
		m.size -= m.order.Remove(e).(entry[K, V]).size
		delete(m.byKey, key)
	}
}
