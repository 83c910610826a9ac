//go:build go1.24

package children

import (
	"encoding/json"
	"fmt"
	"reflect"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// encode returns the fields that are set in obj. Unlike encoding/json, it leaves
// out a zero struct that is marked omitempty, and whatever would be null.
func encode(obj Object) (object, error) {
	var content any = obj
	if u, ok := obj.(runtime.Unstructured); ok {
		content = u.UnstructuredContent()
	}
	value, err := encodeValue(reflect.ValueOf(content))
	if err != nil {
		return nil, fmt.Errorf("cannot encode %w", err)
	}
	fields, ok := value.(object)
	if !ok {
		return nil, fmt.Errorf("a %T is not encoded as a JSON object", obj)
	}
	delete(fields, "apiVersion")
	delete(fields, "kind")
	return fields, nil
}

// encodeValue returns nil for a value that is not set. An error starts with a path.
func encodeValue(v reflect.Value) (any, error) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		return nil, nil
	}
	if v.Type().PkgPath() != "" && (infoOf(v.Type()).marshals || v.Type() == reflect.TypeFor[json.Number]()) {
		return viaJSON(v)
	}
	switch {
	case v.Kind() == reflect.String && utf8.ValidString(v.String()):
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.Kind() == reflect.Struct:
		return encodeStruct(v)
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return encodeMap(v)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8, v.Kind() == reflect.Array:
		return encodeList(v)
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return "", nil
	}
	return viaJSON(v)
}

func viaJSON(v reflect.Value) (value any, err error) {
	pointer := reflect.New(v.Type()) // for methods on the pointer
	pointer.Elem().Set(v)
	data, err := json.Marshal(pointer.Interface())
	if err == nil {
		err = utiljson.Unmarshal(data, &value)
	}
	if err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	return value, nil
}

func encodeStruct(v reflect.Value) (any, error) {
	fields := object{}
	for _, f := range infoOf(v.Type()).fields {
		field, err := v.FieldByIndexErr(f.Index)
		if err != nil || f.omits(field) { // the error is for a nil embedded pointer
			continue
		}
		value, err := encodeValue(field)
		if err != nil {
			return nil, fmt.Errorf(".%s%w", f.name, err)
		}
		if inner, ok := value.(object); value == nil || ok && len(inner) == 0 && f.omitEmpty && field.Kind() == reflect.Struct {
			continue
		}
		if f.quoted && (shape{}).of(f.Type).isScalar() {
			value = string(marshal(value))
		}
		fields[f.name] = value
	}
	return fields, nil
}

func (f *structField) omits(v reflect.Value) bool {
	if f.omitEmpty && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) {
		return v.Len() == 0
	}
	return (f.omitEmpty || f.omitZero) && v.IsZero()
}

func encodeMap(v reflect.Value) (any, error) {
	fields := make(object, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		name := entry.Key().String()
		value, err := encodeValue(entry.Value())
		if err != nil {
			return nil, fmt.Errorf(".%s%w", name, err)
		}
		if value != nil {
			fields[name] = value
		}
	}
	return fields, nil
}

func encodeList(v reflect.Value) (any, error) {
	list := make([]any, v.Len())
	for i := range list {
		var err error
		if list[i], err = encodeValue(v.Index(i)); err != nil {
			return nil, fmt.Errorf("[%d]%w", i, err)
		}
	}
	return list, nil
}

// hasZeroStatus reports whether obj is a struct with a zero status, which is unset whatever its tag.
func hasZeroStatus(obj Object) bool {
	v := reflect.Indirect(reflect.ValueOf(obj))
	f := infoOf(v.Type()).byName["status"]
	if f == nil {
		return false
	}
	status, err := v.FieldByIndexErr(f.Index)
	return err != nil || status.IsZero()
}
