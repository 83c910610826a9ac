package unsafeapply

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// An ownership is a field manager at work on one kind.
type ownership struct{ manager, kind string }

// An apply is a call with the status fields that it sends, sorted.
type apply struct {
	site   ssa.CallInstruction
	fields []string
}

type managers struct {
	*rule.Pass
	first map[ownership]apply
}

func (m managers) checkApply(site ssa.CallInstruction, call library.Call) {
	manager, known := m.managerOf(site, call)
	switch {
	case !known:
	case manager == "" && (!call.InPlace || !m.hasDefaultManager(call.Client)):
		m.Reportf(site.Pos(), "%s names no field manager, so the server rejects the apply; pass %s", m.CallName(site), managerOption(call))
	case manager != "" && call.Object != nil:
		m.compare(ownership{manager, library.TypeName(library.Unwrap(call.Object).Type())}, apply{site, m.statusFields(site, call.Object)})
	}
}

func managerOption(call library.Call) string {
	if call.InPlace {
		return "client.FieldOwner"
	}
	return "FieldManager in the options"
}

// checkWriter treats the parts that a generated writer owns as its fields.
func (m managers) checkWriter(site ssa.CallInstruction) {
	manager, constant := library.StringConstant(site.Common().Args[0])
	call := m.CallExpr(site)
	if !constant || call == nil || call.Ellipsis.IsValid() {
		return
	}
	parts, exceptions := []string{"the whole status"}, []string(nil)
	for _, option := range library.Elements(site.Common().Args[1]) {
		made, ok := option.(*ssa.Call)
		if !ok || library.Callee(&made.Call) == nil || library.Callee(&made.Call).Pkg() != library.Callee(site.Common()).Pkg() {
			return
		}
		switch library.Callee(&made.Call).Name() {
		case "Owns":
			parts = nil
			for _, part := range m.CallExpr(made).Args {
				parts = append(parts, types.ExprString(part))
			}
		case "OwnsAllExcept":
			for _, part := range m.CallExpr(made).Args {
				exceptions = append(exceptions, "except "+types.ExprString(part))
			}
		}
	}
	parts = append(parts, exceptions...)
	slices.Sort(parts)
	m.compare(ownership{manager, library.CalleeName(site.Common())}, apply{site, parts})
}

func (m managers) compare(owner ownership, this apply) {
	if len(this.fields) == 0 {
		return
	}
	other, ok := m.first[owner]
	if !ok {
		m.first[owner] = this
		return
	}
	// The arms of one function are alternatives: each says all that there is to say.
	alternatives := other.site.Parent() == this.site.Parent() && !m.Flow.Reaches(other.site, this.site) && !m.Flow.Reaches(this.site, other.site)
	if !alternatives && !slices.Equal(other.fields, this.fields) {
		m.Reportf(this.site.Pos(), "field manager %q applies %s here and %s at %s, so each erases the other's; use two managers, or always send all",
			owner.manager, strings.Join(this.fields, ", "), strings.Join(other.fields, ", "), m.Flow.Where(other.site.Pos()))
	}
}

// managerOf returns the field manager in a call's options, "" if there is none,
// and whether the code shows that.
func (m managers) managerOf(site ssa.CallInstruction, call library.Call) (string, bool) {
	if !call.InPlace {
		if len(call.Options) == 0 {
			return "", false
		}
		return constantText(m.Flow.Trace(call.Options[0], ".FieldManager", site))
	}
	args := site.Common().Args
	if _, none := args[len(args)-1].(*ssa.Const); !none && call.Options == nil {
		return "", false
	}
	for _, option := range call.Options {
		switch t := library.Unwrap(option).Type(); {
		case library.IsType(t, library.RuntimeClient, "FieldOwner"):
			return constantText(m.Flow.Trace(option, "", site))
		case !library.IsType(t, library.RuntimeClient, "forceOwnership", "FieldValidation"):
			return "", false
		}
	}
	return "", true
}

func constantText(origins []flow.Origin) (string, bool) {
	if len(origins) != 1 {
		return "", false
	}
	if origins[0].Kind == flow.Built || origins[0].Literal == "nil" {
		return "", true
	}
	return origins[0].Text()
}

// hasDefaultManager reports whether the client behind a status writer may be
// one that this package gives a field manager for all its requests.
func (m managers) hasDefaultManager(writer ssa.Value) bool {
	status, ok := library.Unwrap(writer).(*ssa.Call)
	if !ok || len(library.Args(&status.Call)) == 0 || m.Flow.HasFieldOwner() {
		return true
	}
	return slices.ContainsFunc(m.Flow.Trace(library.Args(&status.Call)[0], "", status), func(o flow.Origin) bool {
		made, ok := o.Value.(*ssa.Call)
		return ok && (library.SetsFieldManager(&made.Call) || o.Kind == flow.Computed || o.Kind == flow.Unknown)
	})
}

// statusFields returns the fields of the status in an apply configuration's
// chain of With calls or in a built object, or nil if the code does not show them.
func (m managers) statusFields(site ssa.CallInstruction, object ssa.Value) []string {
	var fields []string
	if status := withArgument(library.Unwrap(object), "WithStatus"); status != nil {
		fields = withNames(status)
	} else if origins := m.Flow.Origins(object, flow.Status, site); len(origins) == 1 && origins[0].Kind == flow.Built {
		for _, part := range m.Flow.Parts(object, flow.Status, site) {
			for step := range part.Steps() {
				if step[0] == '.' {
					fields = append(fields, string(step[1:]))
					break
				}
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// builderCall returns the call that v is, if v is used nowhere but in its chain.
func builderCall(v ssa.Value) (*ssa.Call, *types.Func) {
	call, ok := v.(*ssa.Call)
	if !ok || len(*call.Referrers()) != 1 {
		return nil, nil
	}
	return call, library.Callee(&call.Call)
}

func withArgument(v ssa.Value, name string) ssa.Value {
	for call, method := builderCall(v); method != nil && len(call.Call.Args) == 2 && strings.HasPrefix(method.Name(), "With"); call, method = builderCall(call.Call.Args[0]) {
		if method.Name() == name {
			return call.Call.Args[1]
		}
	}
	return nil
}

func withNames(v ssa.Value) []string {
	var names []string
	for call, method := builderCall(v); method != nil; call, method = builderCall(call.Call.Args[0]) {
		field, ok := strings.CutPrefix(method.Name(), "With")
		if len(call.Call.Args) == 0 && strings.HasSuffix(library.TypeName(call.Type()), "."+method.Name()+"ApplyConfiguration") {
			return names
		}
		if !ok || len(call.Call.Args) == 0 {
			break
		}
		names = append(names, field)
	}
	return nil
}
