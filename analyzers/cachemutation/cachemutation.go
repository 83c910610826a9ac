// Package cachemutation reports changes to the objects in an informer cache.
package cachemutation

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

//go:embed doc.md
var doc string

// Analyzer is the cachemutation rule.
var Analyzer = rule.New("cachemutation", doc, run)

// A fault is one function changing the objects of one read. One copy cures it,
// however many stores there are.
type fault struct {
	fn   *ssa.Function
	read ir.Line
}

func run(pass *rule.Pass) {
	seesCache := pass.Flow.SeesCache()
	reported := map[fault]bool{}
	blamed := map[ir.Line]bool{} // the assignments that have a finding of their own
	var atCalls []atCall
	for _, fn := range pass.Flow.Functions {
		stores := slices.Clone(pass.Flow.Stores(fn))
		slices.SortStableFunc(stores, func(a, b *flow.Store) int { return int(a.At.Pos() - b.At.Pos()) })
		for _, store := range stores {
			if store.At != store.Inner || store.Cause == flow.Escaped || store.Nested() {
				continue
			}
			local := pass.Flow.Owners(store)
			if store.Direct() {
				pass.OfferToCallers(store.At, slices.DeleteFunc(slices.Clone(local), func(o flow.Origin) bool { return o.Copied }))
			} else if pass.SuppressedInHelper(pass.Flow.WhereStored(store)) {
				continue
			}
			if !seesCache {
				continue
			}
			targets := pass.Flow.Continue(local)
			i := slices.IndexFunc(targets, flow.Origin.Shared)
			if i < 0 || !isLineToChange(pass, store, local) {
				continue
			}
			shared := targets[i]
			if f := (fault{ir.Outermost(fn), shared.Where}); !reported[f] {
				reported[f] = true
				finding := rule.Finding{
					Pos:     ir.Pos(store.At),
					Message: message(pass, store, shared),
					// Code that copies on some paths often keeps a flag that says which.
					Strict: slices.ContainsFunc(targets, func(o flow.Origin) bool { return o.Copied && o.Value == shared.Value && o.Where == shared.Where }),
					Fix:    copyFirst(pass, store, local),
				}
				if store.Direct() {
					blamed[pass.Flow.WhereStored(store)] = true
					pass.Report(finding)
				} else {
					atCalls = append(atCalls, atCall{store, finding})
				}
			}
		}
	}
	for _, call := range atCalls {
		if where := pass.Flow.WhereStored(call.store); !blamed[where] {
			pass.Report(call.finding)
			// A helper of another package is reported once, at its first call.
			blamed[where] = !call.finding.Strict && pass.Flow.LeavesPackage(call.store.At)
		}
	}
}

// An atCall is a finding about what a callee stores.
type atCall struct {
	store   *flow.Store
	finding rule.Finding
}

// isLineToChange picks one level of a call chain. A helper that only ever gets
// cached objects is at fault itself; otherwise the caller that passes one is.
func isLineToChange(pass *rule.Pass, store *flow.Store, local []flow.Origin) bool {
	if !store.Direct() && slices.ContainsFunc(pass.Flow.Callees(store.At.(ssa.CallInstruction)), func(call ir.Call) bool {
		return call.Body != nil && isBlamed(pass, call, store)
	}) {
		return false
	}
	return slices.ContainsFunc(local, func(o flow.Origin) bool {
		return o.Shared() || !o.Copied && (o.Param() == nil || pass.Flow.AlwaysShared(o))
	})
}

// isBlamed reports whether the callee behind a store is reported in its stead.
func isBlamed(pass *rule.Pass, call ir.Call, store *flow.Store) bool {
	i := slices.Index(call.Args, store.Target.Value)
	reference, _ := store.Target.Path.SplitReference()
	return i >= 0 && i < len(call.Body.Params) &&
		pass.Flow.AlwaysShared(flow.Origin{Kind: flow.Parameter, Value: call.Body.Params[i], Path: reference})
}

func message(pass *rule.Pass, store *flow.Store, shared flow.Origin) string {
	const harm = "so every reader of the cache sees the change and may race with it; change a DeepCopy"
	site, isCall := store.At.(ssa.CallInstruction)
	if !isCall {
		return fmt.Sprintf("the assignment to %s changes an object %s, %s", rule.Name(assignedExpr(pass, store), "this field"), shared.DescribeRead(), harm)
	}
	verb, name := "changes", pass.ArgName(site, store.Target.Value)
	if store.Cause != flow.Assigned {
		verb = "decodes its response into"
	}
	if !store.Direct() {
		name += " at " + pass.Flow.WhereStored(store).String()
	}
	return fmt.Sprintf("%s %s %s, which belongs to an object %s, %s", pass.CallName(site), verb, name, shared.DescribeRead(), harm)
}
