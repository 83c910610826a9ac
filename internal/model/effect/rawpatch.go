package effect

import (
	"regexp"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// filledKey matches a key in JSON text, or in a format, that is given more than null or [].
var filledKey = regexp.MustCompile(`"(\w+)"\s*:\s*(?:[^n\[\s]|\[\s*[^\]\s]|\[?$)`)

// keysWritten returns, in lower case, the keys that a patch written by hand gives a value:
//
//	fmt.Sprintf(`{"metadata":{"finalizers":%s}}`, list)
//	json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": list}})
//
// To clear a list is meant to take everyone's entries, so that does not count.
func (p *Package) keysWritten(data ssa.Value, at ssa.Instruction) map[string]bool {
	keys, seen := map[string]bool{}, map[ssa.Value]bool{}
	note := func(key string, value ssa.Value, at ssa.Instruction) {
		if library.IsString(library.Unwrap(value).Type()) || len(p.flow.Origins(value, "[]", at)) > 0 {
			keys[strings.ToLower(key)] = true
		}
	}
	var literal func(v ssa.Value)
	literal = func(v ssa.Value) {
		for _, user := range *v.Referrers() {
			switch user := user.(type) {
			case *ssa.MapUpdate:
				if key, ok := library.StringConstant(user.Key); ok && user.Map == v {
					note(key, user.Value, user)
				}
			case *ssa.FieldAddr:
				literal(user)
			case *ssa.Store:
				if field, ok := v.(*ssa.FieldAddr); ok && user.Addr == v {
					note(library.FieldOf(field.X.Type(), field.Field).Name(), user.Val, user)
				}
			}
		}
	}
	var visit func(v ssa.Value, at ssa.Instruction)
	visit = func(v ssa.Value, at ssa.Instruction) {
		for _, o := range p.flow.DataDeps(v, "", at) {
			text, _ := o.Text()
			for _, match := range filledKey.FindAllStringSubmatch(text, -1) {
				keys[strings.ToLower(match[1])] = true
			}
			if o.Value == nil || seen[o.Value] {
				continue
			}
			seen[o.Value] = true
			switch made := o.Value.(type) {
			case *ssa.MakeMap, *ssa.Alloc:
				literal(made)
			case *ssa.Call:
				// A summary does not say which texts went into a result.
				if helper := made.Call.StaticCallee(); helper != nil && !o.Derived && helper.Signature.Results().Len() > 0 {
					for _, ret := range ir.Returns(helper) {
						visit(ret.Results[0], ret)
					}
				}
			}
		}
	}
	visit(data, at)
	return keys
}
