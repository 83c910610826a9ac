//go:build go1.24

// Package hash makes digests of API objects, for use within one process.
package hash

import (
	"encoding/json"
	"hash/maphash"
	"math"
	"math/bits"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Digest stands for a value that is too large to keep. The seeds are random in
// each process, so nobody can choose two values that share one.
type Digest uint64

var (
	seed  = maphash.MakeSeed()
	seeds = [2]uint64{maphash.String(seed, "left"), maphash.String(seed, "right")}
)

// Of hashes a comparable value.
func Of[T comparable](value T) Digest { return Digest(maphash.Comparable(seed, value)) }

// And combines digests in order, as the runtime's own fallback hash does.
func (d Digest) And(next Digest) Digest {
	high, low := bits.Mul64(uint64(d)^seeds[0], uint64(next)^seeds[1])
	return Digest(high ^ low)
}

// With adds texts to a digest, faster than Of does for a struct of them.
func (d Digest) With(texts ...string) Digest {
	for _, text := range texts {
		d = d.And(Digest(maphash.String(seed, text)))
	}
	return d
}

// JSON hashes decoded JSON. Null, [] and {} all differ.
func JSON(value any) Digest {
	switch value := value.(type) {
	case map[string]any:
		return Object(value)
	case []any:
		d := Digest('[')
		for _, item := range value {
			d = d.And(JSON(item))
		}
		return d
	case string:
		return Digest('"').With(value)
	case int64:
		return Digest('0').And(Digest(value))
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return JSON(int64(value)) // the server stores 1.0 as 1
		}
	case nil:
		return 0
	}
	return Digest('.').And(Value(reflect.ValueOf(value)))
}

// Object hashes a JSON object without some of its keys.
func Object(object map[string]any, except ...string) Digest {
	sum := Digest('{') // a sum has no order
	for key, value := range object {
		if !slices.Contains(except, key) {
			sum += JSON(value).With(key)
		}
	}
	return sum
}

// Value hashes a Go value that was decoded from JSON or protobuf, to the
// same digest for both, and without managedFields. Every read pays for it, and
// marshalling would cost several times what a cache's deep copy does.
func Value(v reflect.Value) (d Digest) {
	switch v.Kind() {
	case reflect.String:
		return Digest(maphash.String(seed, v.String()))
	case reflect.Bool:
		return Of(v.Bool())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return 0
		}
		return Digest('*').And(Value(v.Elem()))
	case reflect.Slice, reflect.Array:
		if v.Type() == reflect.TypeFor[[]byte]() && v.Len() > 0 {
			return Digest(maphash.Bytes(seed, v.Bytes()))
		}
		if v.Type() != reflect.TypeFor[[]metav1.ManagedFieldsEntry]() {
			for i := range v.Len() {
				d = d.And(Value(v.Index(i)))
			}
		}
		return d
	case reflect.Map:
		return hashMap(v)
	case reflect.Struct:
		return hashStruct(v)
	}
	switch {
	case v.CanInt():
		return Digest(v.Int())
	case v.CanUint():
		return Digest(v.Uint())
	case v.CanFloat():
		return Digest(math.Float64bits(v.Float()))
	}
	return 0
}

func hashMap(v reflect.Value) (sum Digest) {
	if v.Len() == 0 {
		return 0
	}
	if v.CanInterface() {
		if labels, ok := v.Interface().(map[string]string); ok { // without the allocations below
			for key, value := range labels {
				sum += Digest(0).With(key, value)
			}
			return sum
		}
	}
	for entries := v.MapRange(); entries.Next(); {
		sum += Value(entries.Key()).And(Value(entries.Value()))
	}
	return sum
}

func hashStruct(v reflect.Value) (d Digest) {
	if v.CanInterface() {
		if !v.CanAddr() {
			copied := reflect.New(v.Type()).Elem()
			copied.Set(v)
			v = copied
		}
		switch value := v.Addr().Interface().(type) {
		case *metav1.Time:
			return Digest(value.Unix())
		case json.Marshaler: // such as a Quantity, whose fields differ for one value
			if data, err := value.MarshalJSON(); err == nil {
				return Digest(maphash.Bytes(seed, data))
			}
		}
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() || v.Type().Field(i).Anonymous {
			d = d.And(Value(field))
		}
	}
	return d
}
