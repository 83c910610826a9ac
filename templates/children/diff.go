//go:build go1.24

package children

import (
	"slices"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// A difference is a wanted value that the live object does not have.
type difference struct {
	at        *place
	live      any  // nil if it is missing
	reordered bool // the entries of this list are out of order
}

// A comparison is how a live object departs from the wanted fields.
type comparison struct {
	differences []difference
	// residue is a digest of the differences, and of what has been added inside
	// lists without keys. The server's defaults are, and so are others' edits.
	residue hash.Digest
}

func compare(root *place, wanted, live object) *comparison {
	c := &comparison{}
	c.visit(root, wanted, live)
	return c
}

func (c *comparison) visit(at *place, wanted, live any) {
	if live == nil && at.shape.omits(wanted) {
		return
	}
	switch wanted := wanted.(type) {
	case object:
		fields, ok := live.(object)
		if (ok || live == nil && len(wanted) > 0) && !at.isAtomic(wanted) {
			for name, value := range wanted {
				if isContainer(value) || value != fields[name] {
					c.visit(at.field(name), value, fields[name])
				}
			}
			return
		}
	case []any:
		list, ok := live.([]any)
		if keys := at.keys(); keys != nil && (ok || live == nil) {
			c.visitEntries(at, wanted, list, keys)
			return
		}
	}
	if equal(wanted, live) {
		return
	}
	c.residue += hash.Digest(at.mark).And(hash.JSON(live))
	if at.shape.atomic || at.owners.taken() || !contains(at.shape, wanted, live) {
		c.differences = append(c.differences, difference{at: at, live: live})
	}
}

func (c *comparison) visitEntries(at *place, wanted, live []any, keys []string) {
	pairs := at.pair(wanted, live, keys)
	for i, j := range pairs {
		if j >= 0 {
			c.visit(at.entry(live[j], keys), wanted[i], live[j])
			continue
		}
		missing := at.entry(wanted[i], keys)
		c.residue += hash.Of(missing.mark)
		c.differences = append(c.differences, difference{at: missing})
	}
	if pairs = slices.DeleteFunc(pairs, func(j int) bool { return j < 0 }); !slices.IsSorted(pairs) {
		c.residue += hash.Digest(at.mark).With(string(marshal(pairs)))
		c.differences = append(c.differences, difference{at: at, live: live, reordered: true})
	}
}

// isAtomic reports whether an apply of wanted would replace the object at p. The
// owner of an empty object looks like that of an atomic one, so that tells nothing.
func (p *place) isAtomic(wanted object) bool {
	return p.shape.atomic || len(wanted) > 0 && p.owners.taken() && p.owners.ownWhole()
}

// contains reports whether live is wanted, with or without further fields.
func contains(s shape, wanted, live any) bool {
	if live == nil {
		return s.omits(wanted)
	}
	switch wanted := wanted.(type) {
	case object:
		fields, ok := live.(object)
		for name, value := range wanted {
			ok = ok && contains(s.field(name), value, fields[name])
		}
		for name := range fields { // a selector has no defaults
			ok = ok && (!s.atomic || wanted[name] != nil)
		}
		return ok
	case []any:
		list, ok := live.([]any)
		return ok && slices.EqualFunc(wanted, list, func(w, l any) bool { return contains(s.entry(), w, l) })
	}
	return wanted == live
}
