package library

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A Product is a kind of value that a library call makes and that rules ask about.
type Product uint8

// The products.
const (
	Ordinary     Product = iota
	Clock                // the current time, or a duration up to it
	ErrorText            // an error's message
	JSON                 // marshalled text
	DirectClient         // a controller-runtime client that goes to the server
	CachedClient         // one that reads from the manager's cache
)

var products = map[string]Product{
	"time.Now":           Clock,
	"time.Since":         Clock,
	"time.Until":         Clock,
	MetaV1 + ".Now":      Clock,
	MetaV1 + ".NowMicro": Clock,

	"encoding/json.Marshal":                     JSON,
	"encoding/json.MarshalIndent":               JSON,
	"k8s.io/apimachinery/pkg/util/json.Marshal": JSON,

	RuntimeClient + ".New":                            DirectClient,
	RuntimeClient + ".NewWithWatch":                   DirectClient,
	RuntimeRoot + "/pkg/cluster.Cluster.GetAPIReader": DirectClient,
	RuntimeRoot + "/pkg/manager.Manager.GetAPIReader": DirectClient,
	RuntimeRoot + "/pkg/cluster.Cluster.GetClient":    CachedClient,
	RuntimeRoot + "/pkg/manager.Manager.GetClient":    CachedClient,
	RuntimeRoot + "/pkg/cluster.Cluster.GetCache":     CachedClient,
	RuntimeRoot + "/pkg/manager.Manager.GetCache":     CachedClient,
}

// ProductOf returns what the first result of a call is.
func ProductOf(call *ssa.CallCommon) Product {
	if product, ok := products[CalleeName(call)]; ok {
		if product == DirectClient && len(call.Args) == 2 && LiteralField(call.Args[1], "Cache") != nil {
			return CachedClient
		}
		return product
	}
	signature := call.Signature()
	if signature.Results().Len() != 1 {
		return Ordinary
	}
	result := signature.Results().At(0).Type()
	isTime := IsType(result, "time", "Time") || IsType(result, MetaV1, "Time")
	callee := Callee(call)
	switch {
	case callee == nil:
		// An injected clock, as in "var now = time.Now".
		if isTime && signature.Params().Len() == 0 && call.StaticCallee() == nil {
			return Clock
		}
	case signature.Recv() == nil:
	case callee.Name() == "Now" && isTime, callee.Name() == "Since" && IsType(result, "time", "Duration"):
		return Clock
	case callee.Name() == "Error" && signature.Params().Len() == 0 && types.Identical(result, types.Typ[types.String]):
		return ErrorText
	}
	return Ordinary
}
