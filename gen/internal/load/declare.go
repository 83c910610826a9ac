package load

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/statuskit/statuskit/gen/internal/marker"
	"github.com/statuskit/statuskit/gen/internal/model"
)

// declarations checks a kind's markers about conditions against its condition struct.
type declarations struct {
	*shapes
	kind      *model.Kind
	condition *model.Condition
	types     map[string]token.Position
}

// The reasons that the engine gives to conditions.
var (
	pendingReasons = []string{"Pending"}
	summaryReasons = []string{"Pending", "Outdated"}
	rolloutReasons = []string{"Pending", "Serving", "NotServing", "AtTarget", "RollingOut", "AsExpected", "WithinGracePeriod", "Error"}
)

func (b *shapes) declare(kind *model.Kind, all []placed) {
	all = slices.DeleteFunc(all, placed.OnField)
	if len(all) == 0 {
		return
	}
	list := kind.Status.Struct.Conditions()
	if list == nil || list.Condition().Reason == nil {
		b.errorf(all[0].pos, "the status of %s needs a list of conditions with a type, a status and a reason", kind.Name())
		return
	}
	if !b.needField(list.Pos, list.GoName, list.Access) {
		return
	}
	needed := []types.Type{list.List.Type}
	for _, p := range list.Pointers {
		needed = append(needed, p.Elem)
	}
	for _, t := range needed {
		b.needType(kind, list, t)
	}
	d := &declarations{shapes: b, kind: kind, condition: list.Condition(), types: map[string]token.Position{}}
	d.check(all[0].pos, "status", d.condition.Status, "True", "False", "Unknown")

	var summaries []model.Summary
	for _, p := range all {
		switch m := p.Marker.(type) {
		case marker.Condition:
			if len(m.Reasons) == 0 {
				b.errorf(p.pos, "reasons must list at least one")
			}
			d.add(p.pos, m.Type, slices.Concat(m.Reasons, pendingReasons))
			kind.Declared = append(kind.Declared, model.Declared{Pos: p.pos, Type: m.Type, GoName: m.Name, Doc: m.Doc, Reasons: m.Reasons})
		case marker.Summary:
			summary := model.Summary{
				Declared: model.Declared{Pos: p.pos, Type: cmp.Or(m.Type, "Ready"), GoName: m.Name, Doc: m.Doc},
				Reason:   cmp.Or(m.Reason, "AsExpected"), DependsOn: m.DependsOn, Unless: m.Unless,
			}
			d.add(p.pos, summary.Type, slices.Concat([]string{summary.Reason}, summaryReasons))
			summaries = append(summaries, summary)
		case marker.Rollout:
			if d.condition.TransitionTime == nil {
				b.errorf(p.pos, "a rollout needs conditions with a lastTransitionTime")
			}
			for _, name := range slices.Concat(model.RolloutTypes, []string{model.RolloutFailing}) {
				d.add(p.pos, name, rolloutReasons)
			}
			kind.Rollout = &p.pos
		}
	}
	d.order(summaries)
}

func (d *declarations) add(pos token.Position, conditionType string, reasons []string) {
	if first, ok := d.types[conditionType]; ok {
		d.errorf(pos, "the condition %q is already declared at %s", conditionType, first)
	}
	d.types[conditionType] = pos
	d.check(pos, "type", d.condition.Type, conditionType)
	d.check(pos, "reason", d.condition.Reason, reasons...)
}

func (d *declarations) check(pos token.Position, what string, field *model.Field, values ...string) {
	text := schemaOf(field.Type, d.stated[field]).text()
	for _, value := range values {
		if err := text.Check(value); err != nil {
			d.errorf(pos, "the server would reject the %s %q: %w", what, value, err)
		}
	}
}

// order puts each summary after those that it depends on.
func (d *declarations) order(summaries []model.Summary) {
	for _, summary := range summaries {
		dependencies := slices.Concat(summary.DependsOn, summary.Unless)
		if len(dependencies) == 0 {
			d.errorf(summary.Pos, "a summary needs dependsOn or unless")
		}
		for i, name := range dependencies {
			switch _, declared := d.types[name]; {
			case !declared:
				d.errorf(summary.Pos, "%s depends on %q, which no marker declares", summary.Type, name)
			case slices.Index(dependencies, name) < i:
				d.errorf(summary.Pos, "%s depends on %q twice", summary.Type, name)
			case name == model.RolloutFailing && d.kind.Rollout != nil:
				d.errorf(summary.Pos, "%s cannot depend on %s, which is mostly absent; use Degraded", summary.Type, name)
			}
		}
	}
	for len(summaries) > 0 {
		next := slices.IndexFunc(summaries, func(summary model.Summary) bool {
			return !slices.ContainsFunc(summaries, func(other model.Summary) bool {
				return slices.Contains(summary.DependsOn, other.Type) || slices.Contains(summary.Unless, other.Type)
			})
		})
		if next < 0 {
			d.errorf(summaries[0].Pos, "%s depends on a cycle of summaries", summaries[0].Type)
			return
		}
		d.kind.Summaries = append(d.kind.Summaries, summaries[next])
		summaries = slices.Delete(summaries, next, next+1)
	}
}
