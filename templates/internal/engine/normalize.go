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
			case v == nil, field.OmitZero && (v == "" || v == int64(0) || v == false), !needed && !isScalar(v) && s.isZero(field, v):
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

// withDefaults returns a copy of status in which the fields that it leaves out,
// and stored has, hold their defaults. Otherwise leaving one out would look like
// a removal every time. The other defaults are the server's to fill in: its CRD
// may not have those fields.
func (s Schema) withDefaults(root Shape, status, stored object) object {
	status = runtime.DeepCopyJSON(status)
	// Keys come first, as they pair entries with stored ones.
	s.walk(root, "", status, nil, func(n node) {
		for name, field := range n.Fields {
			list, _ := n.fields[name].([]any)
			for _, entry := range list {
				for _, key := range field.Keys {
					fields, _ := entry.(object)
					setDefault(fields, key, s.child(field.entry(), key))
				}
			}
		}
	})
	s.restoreDefaults(root, status, stored)
	return status
}

func (s Schema) restoreDefaults(shape Shape, value, stored any) {
	s.walk(shape, "", value, stored, func(n node) {
		for name, old := range n.other {
			if setDefault(n.fields, name, n.Fields[name]) {
				s.restoreDefaults(n.Fields[name], n.fields[name], old)
			}
		}
	})
}

// setDefault reports whether the field was absent and has got a default.
func setDefault(fields object, name string, field Shape) bool {
	var value any
	if _, set := fields[name]; set || fields == nil || field.Default == "" || utiljson.Unmarshal([]byte(field.Default), &value) != nil {
		return false
	}
	fields[name] = value
	return true
}
