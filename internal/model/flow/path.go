package flow

import (
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/internal/model/library"
)

// A Path leads from a value to a part of it, in steps: "*" follows a pointer,
// ".Name" selects a field, "[]" is any element of a slice or map, and a final
// "&" takes the address. Interfaces take no step. The labels of a *Pod are at
// "*.ObjectMeta.Labels".
type Path string

// Paths inside a pointer to an object.
const (
	Whole           Path = "*"
	Metadata        Path = "*.ObjectMeta"
	ResourceVersion Path = "*.ObjectMeta.ResourceVersion"
	Labels          Path = "*.ObjectMeta.Labels"
	Annotations     Path = "*.ObjectMeta.Annotations"
	Finalizers      Path = "*.ObjectMeta.Finalizers"
	Owners          Path = "*.ObjectMeta.OwnerReferences"
	Spec            Path = "*.Spec"
	Status          Path = "*.Status"
)

// Append returns the path that follows p and then rest.
func (p Path) Append(rest Path) Path {
	if base, ok := strings.CutSuffix(string(p), "&"); ok && rest != "" {
		// A pointer to the metadata can stand in for the object, as a metav1.Object.
		if inner, ok := rest.Cut(Metadata); ok && strings.HasSuffix(base, ".ObjectMeta") {
			return Path(base) + inner
		}
		return Path(base + strings.TrimPrefix(string(rest), "*"))
	}
	return p + rest
}

// Cut returns what follows prefix in p, and whether p starts with its steps.
func (p Path) Cut(prefix Path) (Path, bool) {
	rest, ok := strings.CutPrefix(string(p), string(prefix))
	if !ok || rest != "" && !strings.ContainsAny(rest[:1], "*.[&") {
		return "", false
	}
	return Path(rest), true
}

// CutSuffix returns what precedes suffix in p, and whether p ends with it.
func (p Path) CutSuffix(suffix Path) (Path, bool) {
	before, ok := strings.CutSuffix(string(p), string(suffix))
	return Path(before), ok
}

// Within reports whether p is outer or a part of it.
func (p Path) Within(outer Path) bool {
	_, ok := p.Cut(outer)
	return ok
}

// Overlaps reports whether one of the paths is within the other.
func (p Path) Overlaps(other Path) bool { return p.Within(other) || other.Within(p) }

// Indirect reports whether the path follows a pointer, slice or map.
func (p Path) Indirect() bool { return strings.ContainsAny(string(p), "*[") }

// leavesLiteral reports whether the path, taken from a literal or a pointer to
// one, follows a pointer, slice or map out of it.
func (p Path) leavesLiteral() bool { return Path(strings.TrimPrefix(string(p), "*")).Indirect() }

// Recursive reports whether the path takes one step more often than any path does
// that does not wind through a recursive type, such as a tree or a map[string]any.
func (p Path) Recursive() bool {
	const mostRepeats, mostPointers = 2 * maxNesting, 6 * maxNesting
	if p.Len() <= mostRepeats {
		return false
	}
	for step := range p.Steps() {
		if count := strings.Count(string(p), string(step)); count > mostPointers || step != "*" && count > mostRepeats {
			return true
		}
	}
	return false
}

// SplitReference splits the path before its last indirection. The first half
// leads to the pointer, slice or map whose memory holds the part.
func (p Path) SplitReference() (reference, rest Path) {
	i := max(strings.LastIndexAny(string(p), "*["), 0)
	return p[:i], p[i:]
}

// Steps yields the steps of the path, each as a path of its own.
func (p Path) Steps() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for p != "" {
			end := len(p)
			if i := strings.IndexAny(string(p[1:]), "*.[&"); i >= 0 {
				end = i + 1
			}
			if !yield(p[:end]) {
				return
			}
			p = p[end:]
		}
	}
}

// Selector renders the path as Go would write it after a variable.
func (p Path) Selector() string {
	return strings.NewReplacer("*", "", "&", "", ".ObjectMeta.", ".", "[]", "[i]").Replace(string(p))
}

// TypeIn returns the type that the path reaches from t, or nil if the static
// types do not show it.
func (p Path) TypeIn(t types.Type) types.Type {
	for step := range p.Steps() {
		if t, _ = stepInto(t, step); t == nil {
			return nil
		}
	}
	return t
}

// ExceedsDepth reports whether the path, taken from t, re-enters a struct
// type, as in a tree, or exceeds the depth limit outside API data. So does one
// that goes on through a field which its struct lacks: a call through an interface
// pairs each value with each implementation, and recursion multiplies such pairs.
func (p Path) ExceedsDepth(t types.Type) bool {
	entered := make([]types.Type, 0, 16)
	depth, inData := 0, false
	for step := range p.Steps() {
		if step[0] == '.' {
			if slices.Contains(entered, library.Underlying(t)) {
				return true
			}
			entered, inData = append(entered, library.Underlying(t)), inData || hasJSONTags(t)
		}
		if library.IsInterface(t) {
			return p.holders() > interfaceDepth && !library.IsObject(t) || p.Recursive()
		}
		if step.Indirect() && !inData {
			if depth++; depth > pathDepth {
				return true
			}
		}
		if t, _ = stepInto(t, step); t == nil {
			return inData && step[0] == '.' && p.holders() > 0
		}
		p = p[len(step):]
	}
	return false
}

// holders counts the pointers, slices and maps that the path goes through on
// its way to the parts of an object.
func (p Path) holders() int {
	count := 0
	for step := range p.Steps() {
		switch step {
		case "*", "[]":
			count++
		case ".ObjectMeta", ".Spec", ".Status", ".Object":
			return count
		}
	}
	return count
}

// stepInto takes one step from t. It also returns the field, if it selects one.
func stepInto(t types.Type, step Path) (types.Type, *types.Var) {
	if step == "&" {
		return types.NewPointer(t), nil
	}
	switch t := library.Underlying(t).(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if string(step[1:]) == field.Name() {
				return field.Type(), field.Origin()
			}
		}
	case *types.Pointer:
		if step == "*" {
			return t.Elem(), nil
		}
	case interface{ Elem() types.Type }:
		if step == "[]" {
			return t.Elem(), nil
		}
	}
	return nil, nil
}

// Len returns the number of steps.
func (p Path) Len() int {
	return strings.Count(string(p), ".") + strings.Count(string(p), "*") + strings.Count(string(p), "[") + strings.Count(string(p), "&")
}

// Prefix returns the first steps of a path.
func (p Path) Prefix(steps int) Path {
	end := 0
	for step := range p.Steps() {
		if steps--; steps < 0 {
			break
		}
		end += len(step)
	}
	return p[:end]
}
