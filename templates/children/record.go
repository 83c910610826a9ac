//go:build go1.24

package children

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// A mark is a hash of a path. It is FNV-1a, and is stored, so it must not change.
type mark uint64

const rootMark mark = 14695981039346656037

func (m mark) then(name string) mark {
	for i := range len(name) {
		m = (m ^ mark(name[i])) * 1099511628211
	}
	return (m ^ 0xff) * 1099511628211
}

const (
	markLength = 5    // characters, for 30 bits
	maxMarks   = 1500 // keeps the annotation of a huge object under 8 KB
)

// short is the form that is stored. FNV alone leaves similar names with the same high bits.
func (m mark) short() string {
	mixed := uint64(m^m>>32) * 0x9e3779b97f4a7c15
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, mixed))[:markLength]
}

// A record is what a child's annotation says of the last Apply. It outlives the
// process, and needs no managedFields.
type record struct {
	layout string   // a hash of which fields were set, and of the order of entries
	values string   // a hash of their values, except for a Secret
	marks  []string // of those fields, sorted; nil if they are not known
}

// recordKey names the annotation. Writers with different names may share a child.
func recordKey(fieldManager string) string {
	return fmt.Sprintf("children.statusgen/applied-%08x", uint32(rootMark.then(fieldManager)>>32))
}

func parseRecord(text string) record {
	parts := strings.Split(text, ".")
	if len(parts) != 3 {
		return record{}
	}
	r := record{layout: parts[0], values: parts[1]}
	for rest := parts[2]; len(rest) >= markLength; rest = rest[markLength:] {
		r.marks = append(r.marks, rest[:markLength])
	}
	return r
}

func (r record) String() string {
	return r.layout + "." + r.values + "." + strings.Join(r.marks, "")
}

// newRecord describes fields, which are without those at the createOnly paths.
func newRecord(fields object, root shape, createOnly []path, secret bool) record {
	r, layout := record{}, rootMark
	var visit func(at *place, value any, marked bool)
	visit = func(at *place, value any, marked bool) {
		if marked {
			r.marks = append(r.marks, at.mark.short())
		}
		switch value := value.(type) {
		case object:
			for _, name := range sortedKeys(value) {
				layout = layout.then(name)
				visit(at.field(name), value[name], marked)
			}
		case []any:
			atomic := at.shape.builtIn && at.shape.keys == nil
			for _, entry := range value {
				inner := at.entry(entry, nil)
				if !atomic {
					layout = layout.then(inner.mark.short())
				}
				visit(inner, entry, marked && !atomic)
			}
		}
		layout = layout.then("")
	}
	visit(&place{shape: root, mark: rootMark}, fields, true)
	for _, p := range createOnly {
		layout = layout.then(p.String())
	}

	r.layout = fmt.Sprintf("%016x", uint64(layout))
	if !secret {
		r.values = fmt.Sprintf("%016x", uint64(rootMark.then(string(marshal(fields)))))
	}
	slices.Sort(r.marks)
	if r.marks = slices.Compact(r.marks); len(r.marks) > maxMarks {
		r.marks = nil
	}
	return r
}

// has reports whether the Apply is known to have set the value at p.
func (r record) has(p *place) bool {
	_, found := slices.BinarySearch(r.marks, p.mark.short())
	return found
}

// mayHave reports whether the Apply may have set the live value at p.
func (r record) mayHave(p *place) bool { return r.marks == nil || p.vague || r.has(p) }
