package condition

import (
	"go/types"

	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/schema"
)

// A Shape is what the rules need to know of a condition type, in any package.
type Shape struct {
	Name                 string // as library.TypeName gives it
	Fields               Field
	Type, Status, Reason schema.Limits
}

// standard describes metav1.Condition, whose source is never read.
var standard = &Shape{
	Name:   library.MetaV1 + ".Condition",
	Fields: Type | Status | Reason | Message | Time | Generation,
	Type: schema.Limits{
		Pattern:   `^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
		MaxLength: 316,
	},
	Status: schema.Limits{Enum: []string{True, False, Unknown}},
	Reason: schema.Limits{Pattern: `^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`, MinLength: 1, MaxLength: 1024},
}

func (m *Model) shapeOf(named *types.Named) *Shape {
	if named == nil {
		return nil
	}
	if library.TypeName(named) == standard.Name {
		return standard
	}
	shape := m.shapes[named]
	if shape == nil {
		shape = &Shape{Name: library.TypeName(named), Type: m.limitsOf(named, Type), Status: m.limitsOf(named, Status), Reason: m.limitsOf(named, Reason)}
		for f := Type; f <= Generation; f <<= 1 {
			if Lookup(named, f) != nil {
				shape.Fields |= f
			}
		}
		m.shapes[named] = shape
	}
	return shape
}

func (m *Model) limitsOf(named *types.Named, f Field) schema.Limits {
	fields := named.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		if fields.Field(i).Name() == f.String() {
			return m.schema.Limits(fields, i)
		}
	}
	return schema.Limits{}
}
