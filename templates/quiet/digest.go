//go:build go1.24

package quiet

import (
	"encoding/json"
	"hash/maphash"
	"math"
	"math/bits"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A digest stands for a value that is too large to keep. The seeds are random in
// each process, so nobody can choose two values that share one.
type digest uint64

var (
	seed  = maphash.MakeSeed()
	seeds = [2]uint64{maphash.String(seed, "left"), maphash.String(seed, "right")}
)

func hash[T comparable](value T) digest { return digest(maphash.Comparable(seed, value)) }

// and combines digests in order, as the runtime's own fallback hash does.
func (d digest) and(next digest) digest {
	high, low := bits.Mul64(uint64(d)^seeds[0], uint64(next)^seeds[1])
	return digest(high ^ low)
}

// with adds texts to a digest, faster than hash does for a struct of them.
func (d digest) with(texts ...string) digest {
	for _, text := range texts {
		d = d.and(digest(maphash.String(seed, text)))
	}
	return d
}

// hashJSON hashes decoded JSON. Null, [] and {} all differ.
func hashJSON(value any) digest {
	switch value := value.(type) {
	case map[string]any:
		return hashObject(value)
	case []any:
		d := digest('[')
		for _, item := range value {
			d = d.and(hashJSON(item))
		}
		return d
	case string:
		return digest('"').with(value)
	case int64:
		return digest('0').and(digest(value))
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return hashJSON(int64(value)) // the server stores 1.0 as 1
		}
	case nil:
		return 0
	}
	return digest('.').and(hashDecoded(reflect.ValueOf(value)))
}

// hashObject hashes a JSON object without some of its keys.
func hashObject(object map[string]any, except ...string) digest {
	sum := digest('{') // a sum has no order
	for key, value := range object {
		if !slices.Contains(except, key) {
			sum += hashJSON(value).with(key)
		}
	}
	return sum
}

// hashDecoded hashes a Go value that was decoded from JSON or protobuf, to the
// same digest for both, and without managedFields. Every read pays for it, and
// marshalling would cost several times what a cache's deep copy does.
func hashDecoded(v reflect.Value) (d digest) {
	switch v.Kind() {
	case reflect.String:
		return digest(maphash.String(seed, v.String()))
	case reflect.Bool:
		return hash(v.Bool())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return 0
		}
		return digest('*').and(hashDecoded(v.Elem()))
	case reflect.Slice, reflect.Array:
		if v.Type() != reflect.TypeFor[[]metav1.ManagedFieldsEntry]() {
			for i := range v.Len() {
				d = d.and(hashDecoded(v.Index(i)))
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
		return digest(v.Int())
	case v.CanUint():
		return digest(v.Uint())
	case v.CanFloat():
		return digest(math.Float64bits(v.Float()))
	}
	return 0
}

func hashMap(v reflect.Value) (sum digest) {
	if v.Len() == 0 {
		return 0
	}
	if v.CanInterface() {
		if labels, ok := v.Interface().(map[string]string); ok { // without the allocations below
			for key, value := range labels {
				sum += digest(0).with(key, value)
			}
			return sum
		}
	}
	for entries := v.MapRange(); entries.Next(); {
		sum += hashDecoded(entries.Key()).and(hashDecoded(entries.Value()))
	}
	return sum
}

func hashStruct(v reflect.Value) (d digest) {
	if v.CanInterface() {
		if !v.CanAddr() {
			copied := reflect.New(v.Type()).Elem()
			copied.Set(v)
			v = copied
		}
		switch value := v.Addr().Interface().(type) {
		case *metav1.Time:
			return digest(value.Unix())
		case json.Marshaler: // such as a Quantity, whose fields differ for one value
			if data, err := value.MarshalJSON(); err == nil {
				return digest(maphash.Bytes(seed, data))
			}
		}
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() || v.Type().Field(i).Anonymous {
			d = d.and(hashDecoded(field))
		}
	}
	return d
}
