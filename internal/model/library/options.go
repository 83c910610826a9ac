package library

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A ClientOption is a field by which a program configures controller-runtime's client.
type ClientOption uint8

// The options.
const (
	NoClientOption    ClientOption = iota
	NewClient                      // makes it in another way
	ReadYourWrites                 // has reads wait for the cache to see earlier writes
	DisableFor                     // lists the kinds that are read from the server
	CacheUnstructured              // has unstructured objects read from the cache too
	FieldOwner                     // names a field manager for all requests
)

var clientOptions = map[string]ClientOption{
	RuntimeRoot + "/pkg/manager.Options.NewClient":                  NewClient,
	RuntimeClient + ".CacheOptions.EnableReadYourWritesConsistency": ReadYourWrites,
	RuntimeClient + ".CacheOptions.DisableFor":                      DisableFor,
	RuntimeClient + ".CacheOptions.Unstructured":                    CacheUnstructured,
	RuntimeClient + ".Options.FieldOwner":                           FieldOwner,
}

// OptionSetBy returns the option that a store sets.
func OptionSetBy(store *ssa.Store) ClientOption {
	field, ok := store.Addr.(*ssa.FieldAddr)
	if !ok {
		return NoClientOption
	}
	return clientOptions[TypeName(field.X.Type())+"."+FieldOf(field.X.Type(), field.Field).Name()]
}

// IsOn reports whether v is the constant true, or a new pointer to it.
func IsOn(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return v.Value != nil && v.Value.String() == "true"
	case *ssa.Alloc:
		return slices.ContainsFunc(storedAt(v), IsOn)
	case *ssa.Call:
		return len(v.Call.Args) == 1 && IsOn(v.Call.Args[0])
	}
	return false
}
