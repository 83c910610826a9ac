// Package edit changes files: all of a fix or none of it, in memory first,
// and on disk only at the end.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rogpeppe/go-internal/diff"
)

// An Edit replaces the bytes from Start up to End of a file. One of a file that
// the Base has no text for creates it.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// An Import is one that a file needs after a fix.
type Import struct {
	File string
	Name string // empty for the package's own name
	Path string
}

// A Fix is a set of edits, in any number of files, that only work together.
type Fix struct {
	Message string
	Edits   []Edit
	Imports []Import
	Left    []string // what a person has to do after it
}

// Add adds those of the edits that the fix lacks.
func (f *Fix) Add(edits ...Edit) {
	for _, e := range edits {
		if !slices.Contains(f.Edits, e) {
			f.Edits = append(f.Edits, e)
		}
	}
}

// A Base is the code that fixes refer to.
type Base struct {
	Text         map[string][]byte // by file
	PackageNames map[string]string // by import path
}

// Changes holds the new text of some files. The zero value changes nothing.
type Changes struct {
	before, after map[string][]byte
}

// Overlay returns the new text by file.
func (c Changes) Overlay() map[string][]byte {
	return c.after
}

// Files returns the changed files, sorted.
func (c Changes) Files() []string {
	return slices.Sorted(maps.Keys(c.after))
}

// Diff returns the changes as a unified diff, with each file under label(file).
func (c Changes) Diff(label func(string) string) []byte {
	var out []byte
	for _, file := range c.Files() {
		old := "a/" + label(file)
		if c.before[file] == nil {
			old = "/dev/null"
		}
		out = append(out, diff.Diff(old, c.before[file], "b/"+label(file), c.after[file])...)
	}
	return out
}

// With returns c with fixes added, and the fixes that it took. It passes over a
// fix that overlaps an earlier one. An edit that several fixes share is made once.
func (c Changes) With(fixes []*Fix, base Base) (Changes, []*Fix, error) {
	edits, imports := map[string][]Edit{}, map[string][]Import{}
	var taken []*Fix
	for _, fix := range fixes {
		if slices.ContainsFunc(fix.Edits, func(e Edit) bool { return slices.ContainsFunc(edits[e.File], e.overlaps) }) {
			continue
		}
		taken = append(taken, fix)
		for _, e := range fix.Edits {
			if !slices.Contains(edits[e.File], e) {
				edits[e.File] = append(edits[e.File], e)
			}
		}
		for _, i := range fix.Imports {
			imports[i.File] = append(imports[i.File], i)
		}
	}

	next := Changes{before: map[string][]byte{}, after: map[string][]byte{}}
	maps.Copy(next.before, c.before)
	maps.Copy(next.after, c.after)
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		text, err := rewrite(file, base.Text[file], edits[file], imports[file], base.PackageNames)
		if err != nil {
			return c, nil, &FileError{File: file, Err: err}
		}
		if _, edited := next.before[file]; !edited {
			next.before[file] = base.Text[file]
		}
		if next.after[file] = text; bytes.Equal(text, next.before[file]) {
			delete(next.after, file)
		}
	}
	return next, taken, nil
}

// A FileError says why the edits to a file do not give Go source.
type FileError struct {
	File string
	Err  error
}

func (e *FileError) Error() string {
	return fmt.Sprintf("%s: %v", e.File, e.Err)
}

func (e Edit) overlaps(other Edit) bool {
	return e != other && e.Start < other.End && other.Start < e.End
}

func splice(text []byte, edits []Edit, newline string) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out []byte
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(text) {
			return nil, fmt.Errorf("the edit of bytes %d to %d does not fit", e.Start, e.End)
		}
		out = append(out, text[done:e.Start]...)
		out = append(out, withNewlines([]byte(e.Text), newline)...)
		done = e.End
	}
	return append(out, text[done:]...), nil
}
