//go:build go1.24

package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// This file holds small things for the generated packages.

// ToApplyConfiguration copies a status into a pointer to its apply configuration.
func ToApplyConfiguration[S, C any](status S, config **C) error {
	data, err := json.Marshal(status)
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(config); err != nil {
		return fmt.Errorf("the status does not fit %T; generate the apply configurations again: %w", *config, err)
	}
	return nil
}

// Pointer returns a pointer to a copy of value.
func Pointer[V any](value V) *V { return &value }

// Value returns what pointer points to, or the zero value.
func Value[V any](pointer *V) (value V) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// PointerUnlessZero is Pointer, but nil for the zero value.
func PointerUnlessZero[V comparable](value V) *V {
	if value == *new(V) {
		return nil
	}
	return &value
}

// DropRepeats removes all but the first of the entries that match. Code that
// appended conditions may have left several of one type in an atomic list.
func DropRepeats[L ~[]E, E any](list L, match func(E) bool) L {
	first := slices.IndexFunc(list, match)
	if first < 0 {
		return list
	}
	return list[:first+1+len(slices.DeleteFunc(list[first+1:], match))]
}

// LongerThan reports whether since is set and more than d before now.
func LongerThan(since time.Time, d time.Duration, now time.Time) bool {
	return !since.IsZero() && now.Sub(since) > d
}
