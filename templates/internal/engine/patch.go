//go:build go1.24

package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func pointer(parent, name string) string { return parent + "/" + pointerEscaper.Replace(name) }

// A patchWriter turns a plan into a JSON patch. The patch names nothing but what
// it changes, and tests whatever the plan takes for granted, so that it cannot
// erase what the Go type or a cache has hidden from the plan.
type patchWriter struct {
	*plan
	schema Schema
	root   Shape
	owned  *ownership

	spelt       object // the stored status as the server most likely holds it
	absent      bool   // it most likely holds none
	secondGuess bool
	narrow      bool // the tests are the only lock
	fresh       bool // no cache has had the chance to hide anything
	thorough    bool

	operations []object
	untestable bool
}

func (w *patchWriter) do(op, path string, value any) {
	w.operations = append(w.operations, object{"op": op, "path": path, "value": value})
}

func (w *patchWriter) test(path string, value any) {
	// The server cannot test a list that holds a null.
	text := marshal(value)
	w.untestable = w.untestable || bytes.Contains(text, []byte("[null")) || bytes.Contains(text, []byte(",null"))
	w.do("test", path, json.RawMessage(text))
}

// drop removes a field that may not be there, as a zero value need not be.
func (w *patchWriter) drop(path string) {
	w.do("add", path, object{})
	w.do("remove", path, nil)
}

// jsonPatch returns a request for p. With secondGuess, it bets on the less likely
// form of what a Go type cannot show. A wrong bet fails a test, and changes nothing.
func (a *application[T, S]) jsonPatch(p *plan, narrow, secondGuess bool) (request, bool) {
	w := patchWriter{plan: p, schema: a.kind.Schema, root: a.kind.Root, owned: &a.owned, secondGuess: secondGuess, narrow: narrow, fresh: a.fresh, thorough: a.thorough}
	w.spelt, w.absent = a.spelling(p, secondGuess)
	switch {
	case narrow:
		w.test("/metadata/uid", a.meta.UID)
	case a.locked.version != "":
		w.do("add", "/metadata/resourceVersion", a.locked.version)
	}
	w.status()
	return request{patchType: types.JSONPatchType, body: marshal(w.operations), narrow: narrow}, !narrow || !w.untestable
}

func (w *patchWriter) status() {
	empty := w.next == nil || len(w.next) == 0 && !w.root.Pointer && !w.root.Required && w.root.Default == ""
	replaceable := !w.owned.partial() && !w.narrow
	if w.absent && !replaceable {
		w.test("/status", nil)
	}
	if w.blank && (w.absent || replaceable) && !empty {
		w.do("add", "/status", w.first)
		return
	}
	if !empty || !replaceable {
		w.fields()
	}
	if empty && w.owned.partial() && w.thorough { // the schema wants a field or no status
		w.test("/status", object{})
	}
	if empty && (!w.owned.partial() || w.thorough) {
		w.drop("/status")
	}
}

func (w *patchWriter) fields() {
	names := slices.AppendSeq(keysOf(w.stored, w.next), maps.Keys(w.schema[w.root.Struct].Fields))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		path, shape, owned := pointer("/status", name), w.schema.child(w.root, name), w.owned.ownsField(name)
		old, had := w.stored[name]
		value, keep := w.next[name]
		changed := had != keep || !w.schema.equal(shape, old, value)
		if !changed {
			value = old // in its order
		}
		if w.narrow && (owned || changed && !w.owned.shares(name)) {
			w.test(path, w.spelt[name])
		}
		switch {
		//statusgen:if Keys
		case w.owned.shares(name):
			w.sharedList(name, changed)
		case had && !keep:
			w.drop(path)
		case keep && (changed || owned && w.schema.isZero(shape, value)): // a zero may stand for an absent field
			w.do("add", path, value)
			continue
		}
		if w.thorough && keep {
			w.requiredZeros(shape, path, value)
		}
	}
}

// requiredZeros writes the required values that are zero, whoever owns them. They
// are absent from an object that was stored before the schema had them.
func (w *patchWriter) requiredZeros(shape Shape, path string, value any) {
	// A struct may be there after all, with fields that the Go type lacks.
	if shape.Required && w.schema.isZero(shape, value) && (shape.Struct == "" || w.secondGuess) {
		if shape.Struct != "" {
			w.test(path, nil)
		}
		w.do("add", path, value)
		return
	}
	switch value := value.(type) {
	case object:
		for _, name := range keysOf(value, nil) {
			w.requiredZeros(w.schema.child(shape, name), pointer(path, name), value[name])
		}
	case []any:
		for i, entry := range value {
			w.requiredZeros(shape.entry(), pointer(path, strconv.Itoa(i)), entry)
		}
	}
}

// maxEntries keeps a patch within the server's limit of 10,000 operations.
const maxEntries = 1000

// sharedList changes the owned entries of a shared list, each at its index.
func (w *patchWriter) sharedList(name string, changed bool) {
	path, shape := pointer("/status", name), w.schema.child(w.root, name)
	stored, _ := w.stored[name].([]any)
	next, keep := w.next[name].([]any)
	switch {
	case !w.narrow && (!changed || w.fresh):
	case len(stored) == 0 || max(len(stored), len(next)) > maxEntries:
		w.test(path, w.spelt[name])
	default:
		w.testEntries(name)
	}
	if !changed {
		return
	}
	if !keep {
		w.drop(path)
		return
	}
	start := len(w.operations)
	unplaced, labels := shape.byLabel(next), shape.labels(stored)
	for i := len(stored) - 1; i >= 0; i-- { // so that a removal moves no entry that is still to come
		if entry, ok := unplaced[labels[i]]; !ok {
			w.do("remove", pointer(path, strconv.Itoa(i)), nil)
		} else if !w.schema.equal(shape.entry(), stored[i], entry) {
			w.do("replace", pointer(path, strconv.Itoa(i)), entry)
		}
		delete(unplaced, labels[i])
	}
	for i, label := range shape.labels(next) {
		if _, ok := unplaced[label]; ok {
			w.do("add", path+"/-", next[i])
		}
	}
	if len(stored) == 0 || len(w.operations)-start > 2*maxEntries {
		w.operations = w.operations[:start]
		w.do("add", path, next)
	}
}

// testEntries tests that a list has the same keys in the same places. Under the
// narrow lock it also tests the entries that the plan rests on. The others may change.
func (w *patchWriter) testEntries(name string) {
	path, keys := pointer("/status", name), w.schema.child(w.root, name).Keys
	list, _ := w.spelt[name].([]any)
	for i, entry := range list {
		at := pointer(path, strconv.Itoa(i))
		if w.narrow && (w.owned.ownsEntry(name, entry) || w.owned.inputs.pickEntry(name, entry)) {
			w.test(at, entry)
			continue
		}
		fields, _ := entry.(object)
		for _, key := range keys {
			w.test(pointer(at, key), fields[key])
		}
	}
	// There is no test for a length, but a new last entry shows it.
	end := pointer(path, strconv.Itoa(len(list)))
	w.do("add", path+"/-", "end")
	w.test(end, "end")
	w.do("remove", end, nil)
}
