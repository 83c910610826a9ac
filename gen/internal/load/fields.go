package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statuskit/statuskit/gen/internal/marker"
	"github.com/statuskit/statuskit/gen/internal/model"
)

// finish works out what needs the whole status: conditions, marked times and keys.
func (b *shapes) finish(kind *model.Kind, external []placed) {
	places := kind.Places()
	for _, p := range places {
		for _, f := range p.Fields {
			if f.List != nil && f.List.Struct != nil && f.List.Struct.Condition == nil {
				f.List.Struct.Condition = conditionOf(kind, f)
			}
		}
	}
	for _, m := range external {
		if _, path := m.Target(); m.OnField() {
			if parent, f := b.resolve(kind.Status.Struct, path, m.pos); f != nil {
				b.marked = append(b.marked, markedField{parent, f, m})
			}
		}
	}
	for _, m := range b.marked {
		switch mark := m.Marker.(type) {
		case marker.Since:
			b.markSince(m, mark)
		case marker.List:
			b.markList(m, mark)
		}
	}
	for _, p := range places {
		for _, f := range p.Fields {
			b.settleKeys(f)
		}
	}
}

// conditionOf recognises a list of conditions: its entries have a type and a
// status, and the name of the list or of their struct, or a time, says so.
func conditionOf(kind *model.Kind, list *model.Field) *model.Condition {
	s := list.List.Struct
	usable := func(name string, basic types.BasicInfo) *model.Field {
		if f := s.Field(name); f != nil && f.Basic()&basic != 0 && len(f.Pointers) == 0 && f.Exported() && kind.CanName(f.Type) {
			return f
		}
		return nil
	}
	c := &model.Condition{
		Type: usable("type", types.IsString), Status: usable("status", types.IsString),
		Reason: usable("reason", types.IsString), Message: usable("message", types.IsString),
		Generation: usable("observedGeneration", types.IsInteger), TransitionTime: usable("lastTransitionTime", types.IsString),
	}
	for _, f := range s.Fields {
		switch {
		case f.Time == model.NotTime || len(f.Pointers) > 0 || !f.Exported():
		case f.JSON == "lastTransitionTime":
			c.TransitionTime = f
		case f.JSON == "lastUpdateTime" || f.Required:
			c.UpdateTimes = append(c.UpdateTimes, f)
		}
	}
	if f := usable("lastUpdateTime", types.IsString); f != nil {
		c.UpdateTimes = append(c.UpdateTimes, f)
	}
	named := strings.Contains(strings.ToLower(list.JSON+" "+s.Name), "condition")
	if c.Type == nil || c.Status == nil || c.Type.Pointer || !named && c.TransitionTime == nil {
		return nil
	}
	c.Type.Text.NotEmpty = true
	return c
}

// resolve follows a path of JSON names, such as components.since.
func (b *shapes) resolve(status *model.Struct, path string, pos token.Position) (parent *model.Struct, f *model.Field) {
	next := status
	for name := range strings.SplitSeq(strings.TrimPrefix(path, "status."), ".") {
		if next == nil {
			b.errorf(pos, "field=%s: %s has no fields", path, f.JSON)
			return nil, nil
		}
		if parent, f = next, b.sibling(next, name, pos); f == nil {
			return nil, nil
		}
		next = f.Innermost().Struct
	}
	return parent, f
}

// sibling finds a field by its JSON name or its Go name.
func (b *shapes) sibling(s *model.Struct, name string, pos token.Position) *model.Field {
	if f := s.Field(name); f != nil {
		return f
	}
	var names []string
	for _, f := range s.Fields {
		if f.GoName == name {
			return f
		}
		names = append(names, f.JSON)
	}
	b.errorf(pos, "%s has no field %q; it has %s", s.Name, name, strings.Join(names, ", "))
	return nil
}

func (b *shapes) markSince(m markedField, since marker.Since) {
	of := b.sibling(m.parent, since.Of, m.pos)
	switch {
	case of == nil:
	case m.field.Time == model.NotTime:
		b.errorf(m.pos, "%s must be a metav1.Time, a metav1.MicroTime or a wrapper of one, or a pointer to that, not %s", m.field.GoName, typeString(m.field.Type))
	case m.field.Since != "":
		b.errorf(m.pos, "%s already holds when %s changed (%s)", m.field.GoName, m.field.Since, m.field.SincePos)
	default:
		m.field.Since, m.field.SincePos = of.JSON, m.pos
		if of.Since != "" || slices.ContainsFunc(m.parent.Fields, func(f *model.Field) bool { return f.Since == m.field.JSON }) {
			b.errorf(m.pos, "a marked time cannot follow itself or another marked time")
		}
	}
}

func (b *shapes) markList(m markedField, list marker.List) {
	var own model.Value
	setKeys(&own, b.stated[m.field])
	switch {
	case m.field.List == nil || m.field.List.Struct == nil:
		b.errorf(m.pos, "%s is not a list of structs", m.field.GoName)
	case own.Merged:
		b.errorf(m.pos, "%s has keys already, from +listMapKey", m.field.GoName)
	case len(list.Keys) == 0:
		b.errorf(m.pos, "keys must name at least one field")
	default:
		var keys []string
		for _, name := range list.Keys {
			if key := b.sibling(m.field.List.Struct, name, m.pos); key != nil && !slices.Contains(keys, key.JSON) {
				keys = append(keys, key.JSON)
			}
		}
		// The engine can count on the server's merging only if both go by the same keys.
		m.field.Merged = m.field.Merged && sets.New(keys...).Equal(sets.New(m.field.Keys...))
		m.field.Keys = keys
	}
}

// settleKeys gives keys to every list whose entries have times to keep.
func (b *shapes) settleKeys(f *model.Field) {
	for v := &f.Value; v != nil; v = innerOf(v) {
		if v.List == nil || v.List.Struct == nil {
			continue
		}
		entry := v.List.Struct
		for _, key := range v.Keys {
			if entry.Field(key) == nil {
				b.errorf(f.Pos, "+listMapKey=%s: %s has no such field", key, entry.Name)
			}
		}
		switch {
		case entry.Condition != nil:
			// The engine relies on the type coming first.
			v.Keys = append([]string{"type"}, slices.DeleteFunc(slices.Clone(v.Keys), func(key string) bool { return key == "type" })...)
		case v.Keys == nil && keepsTimes(entry, map[*model.Struct]bool{}):
			v.Keys, v.KeysGuessed = guessKeys(entry), true
		}
	}
}

func innerOf(v *model.Value) *model.Value {
	if v.List != nil {
		return v.List
	}
	return v.Map
}

func keepsTimes(s *model.Struct, seen map[*model.Struct]bool) bool {
	if s == nil || seen[s] {
		return false
	}
	seen[s] = true
	return s.Condition != nil || slices.ContainsFunc(s.Fields, func(f *model.Field) bool {
		return f.Since != "" || keepsTimes(f.Innermost().Struct, seen)
	})
}

// guessKeys picks what most likely identifies an entry: its name and namespace,
// or else its required fields, or else all, leaving out whatever is timed.
func guessKeys(entry *model.Struct) []string {
	var named, required, all []string
	for _, f := range entry.Fields {
		timed := f.Time != model.NotTime || keepsTimes(f.Innermost().Struct, map[*model.Struct]bool{}) ||
			slices.ContainsFunc(entry.Fields, func(other *model.Field) bool { return other.Since == f.JSON })
		if timed {
			continue
		}
		if slices.Contains([]string{"name", "namespace", "kind", "group"}, f.JSON) {
			named = append(named, f.JSON)
		}
		if f.Required {
			required = append(required, f.JSON)
		}
		all = append(all, f.JSON)
	}
	switch {
	case slices.Contains(named, "name"):
		return named
	case required != nil:
		return required
	}
	return all
}
