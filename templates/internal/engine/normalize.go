//go:build go1.24

package engine

import (
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// prune rewrites what encoding/json produced into what the server takes: it
// drops nulls and optional fields that are empty, and turns a nil list or map
// that must be there into an empty one.
func (s Schema) prune(shape Shape, value any) {
	switch value := value.(type) {
	case []any:
		for i, entry := range value {
			if entry == nil {
				value[i] = shape.entry().empty()
			}
			s.prune(shape.entry(), entry)
		}
	case object:
		if shape.Struct == "" && shape.Map == nil {
			return
		}
		for name, v := range value {
			field := s.child(shape, name)
			s.prune(field, v)
			needed := field.Required || shape.Map != nil
			switch {
			case v == nil && needed && field.empty() != nil:
				value[name] = field.empty()
			case v == nil && needed && field.Nullable:
			case v == nil, !needed && !isScalar(v) && s.isZero(field, v):
				delete(value, name)
			}
		}
	}
}

func (shape Shape) empty() any {
	switch {
	case shape.List != nil:
		return []any{}
	case shape.Map != nil:
		return object{}
	}
	return nil
}

// isZero reports whether leaving value out would read back the same.
func (s Schema) isZero(shape Shape, value any) bool {
	if shape.Pointer || shape.Default != "" {
		return value == nil
	}
	switch value := value.(type) {
	case []any:
		return shape.List != nil && len(value) == 0
	case object:
		if shape.Struct == "" {
			return shape.Map != nil && len(value) == 0
		}
		for name, v := range value {
			if !s.isZero(s.child(shape, name), v) {
				return false
			}
		}
		return true
	}
	return value == nil || value == "" || value == false || value == int64(0)
}

// withDefaults returns a copy of status with what the server would fill in.
// Otherwise leaving a defaulted field out would look like a change every time.
func (s Schema) withDefaults(root Shape, status object) object {
	status = runtime.DeepCopyJSON(status)
	s.fillDefaults(root, status)
	return status
}

func (s Schema) fillDefaults(shape Shape, value any) {
	s.walk(shape, "", value, nil, func(n node) {
		for name, field := range n.Fields {
			var fallback any
			if _, set := n.fields[name]; !set && field.Default != "" && utiljson.Unmarshal([]byte(field.Default), &fallback) == nil {
				s.fillDefaults(field, fallback)
				n.fields[name] = fallback
			}
		}
	})
}
