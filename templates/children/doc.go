//go:build go1.24

// Package children writes the objects that an operator builds for its custom
// resources. One call takes an ordinary Go struct and applies it:
//
//	w := children.NewWriter("widget-controller") // once
//	result, err := w.Apply(ctx, c, widget, buildDeployment(widget), children.CreateOnly("spec.replicas"))
//
// It sends nothing while the child is as wanted, repairs drift and says whose edit
// it undid, leaves others' fields alone, and removes those that the caller drops.
//
// # Reading the code
//
// A call ends early if neither the caller's struct nor the live child has changed
// since they last agreed (settle.go). If one has, the struct becomes the set of
// fields that it sets (encode.go, desired.go). The live child comes from the cache,
// or from the server's last answer while the cache lags (call.go, memory.go). If it
// holds all that is wanted (diff.go), and its annotation lists the same fields
// (record.go), there is nothing to do.
//
// Otherwise a server-side apply, locked on the version that was read, makes the
// change (apply.go). Where an apply cannot remove what must go, a JSON patch makes
// the whole change first (patch.go): for dropped fields that an Update wrote too
// (drop.go), and for fields that cannot stand beside ours (evict.go, obstacles.go).
//
// The server's schema is not read. Which lists have keys, and who owns what, is
// told by managedFields (owners.go), or else by Go types (shape.go).
package children
