package load

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// timeType returns the sort of time that t is in JSON, if any. Besides the
// libraries' times, that is a struct that takes its JSON from one:
//
//	type Stamp struct{ metav1.Time }
//
//	type Volatile struct{ Inner metav1.Time }
//	func (v Volatile) MarshalJSON() ([]byte, error) { return v.Inner.MarshalJSON() }
//
// It is also one with a JSON form of its own that is marked as a date-time.
func (s *source) timeType(t types.Type, outer ...types.Type) model.TimeType {
	switch {
	case isMeta(t, "MicroTime"):
		return model.MicroTime
	case isMeta(t, "Time"), isNamed(t, "time", "Time"):
		return model.Time
	}
	st, ok := t.Underlying().(*types.Struct)
	marshal := method(t, "MarshalJSON")
	if !ok || marshal == nil || method(t, "UnmarshalJSON") == nil || slices.ContainsFunc(outer, func(o types.Type) bool { return types.Identical(o, t) }) {
		return model.NotTime
	}
	outer = append(outer, t)
	if receiver, _ := deref(marshal.Signature().Recv().Type()); !types.Identical(receiver, t) {
		return s.timeType(receiver, outer...)
	}
	inner := model.NotTime
	if st.NumFields() == 1 {
		field, _ := deref(st.Field(0).Type())
		inner = s.timeType(field, outer...)
	}
	passed := s.passesOn(marshal, outer)
	switch {
	case inner != model.NotTime && passed != model.NotTime:
		return max(inner, passed)
	case schemaOf(t, s.typeLayers(t, nil)).Format == "date-time":
		return max(inner, model.Time)
	}
	return model.NotTime
}

// passesOn returns the sort of time that a MarshalJSON method writes, given that
// its receiver holds nothing else. It returns NotTime if the method does more
// than convert that time, test it for zero and encode it, as then the JSON may
// be a date or a count of seconds.
func (s *source) passesOn(marshal *types.Func, outer []types.Type) model.TimeType {
	body := s.bodyOf(marshal)
	if body == nil {
		return model.NotTime
	}
	result, encodes := model.Time, false
	for node := range ast.Preorder(body) {
		var name string // of what is called or built
		switch node := node.(type) {
		case *ast.BasicLit:
			if strings.Trim(node.Value, "\"`") != "null" {
				return model.NotTime
			}
			continue
		case *ast.CompositeLit:
			name = lastName(node.Type)
		case *ast.CallExpr:
			if name = lastName(node.Fun); name == "Format" && len(node.Args) == 1 {
				name = lastName(node.Args[0])
			}
		default:
			continue
		}
		switch name {
		case "MarshalJSON", "Marshal", "RFC3339", "RFC3339Nano":
			encodes = true
		case "RFC3339Micro":
			result, encodes = model.MicroTime, true
		case "MicroTime", "NewMicroTime":
			result = model.MicroTime
		case "Time", "NewTime", "IsZero", "UTC", "Quote", "[]byte":
		default:
			wrapper, ok := marshal.Pkg().Scope().Lookup(name).(*types.TypeName)
			if !ok {
				return model.NotTime
			}
			converted := s.timeType(wrapper.Type(), outer...)
			if converted == model.NotTime {
				return model.NotTime
			}
			result = max(result, converted)
		}
	}
	if !encodes {
		return model.NotTime
	}
	return result
}

func (s *source) bodyOf(fn *types.Func) *ast.BlockStmt {
	pkg := s.packages[fn.Pkg()]
	if pkg == nil {
		return nil
	}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() {
				return decl.Body
			}
		}
	}
	return nil
}

// lastName returns Time for Time, metav1.Time and (*metav1.Time).
func lastName(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return lastName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case nil:
		return ""
	default:
		return types.ExprString(expr)
	}
}
