package effect

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Version is where the resourceVersion of a write comes from.
type Version struct {
	// Freshness is PresumedStale only until the write is seen to be a reconciler's.
	Freshness flow.Freshness
	// Open means that callers supply the version in From or, if it is
	// PresumedStale, the client that reads it.
	Open bool
	From Slot
}

func (p writes) withVersion(w Write, version flow.Ref, at ssa.Instruction) []Write {
	var all []Write
	for _, o := range p.flow.Origins(version.Value, version.Path, at) {
		origins := []flow.Origin{o}
		if slot, ok := p.slotOf(o); ok {
			w.Version = Version{Open: true, From: slot}
			all = append(all, w)
			if origins[0], ok = p.flow.CacheParam(o); !ok {
				continue
			}
		} else if o.Kind == flow.Global {
			origins = p.flow.Continue(origins)
		} else if o.Kind == flow.ClientRead && p.flow.ReadsLive(library.Unwrap(version.Value).Type()) {
			origins[0].Kind = flow.LiveRead // read through an interface, and live after all
		}
		all = append(all, p.withReads(w, origins, at)...)
	}
	if len(all) == 0 {
		return p.withReads(w, nil, at)
	}
	return all
}

// withReads returns a write once for each origin of its version.
func (p writes) withReads(w Write, origins []flow.Origin, at ssa.Instruction) []Write {
	if w.Version = (Version{}); len(origins) == 0 {
		return []Write{w}
	}
	all := slices.Repeat([]Write{w}, len(origins))
	for i, o := range origins {
		if all[i].Version = p.versionRead(o); all[i].Version.Freshness >= flow.Stale {
			all[i].Cites.Read = o.DescribeRead()
		}
		if at != nil && p.flow.IsCreation(o) && !p.conds.Failed(o.Value.(*ssa.Call), at) {
			all[i].Recurrence = max(w.Recurrence, Occasional)
		}
	}
	return all
}

func (p writes) versionRead(read flow.Origin) Version {
	v := Version{Freshness: p.flow.Freshness(read)}
	if v.Freshness == flow.PresumedStale && read.Client.Value != nil {
		at, _ := read.Value.(ssa.Instruction)
		if clients := p.flow.Origins(read.Client.Value, read.Client.Path, at); len(clients) == 1 {
			v.From, v.Open = p.slotOf(clients[0])
		}
	}
	return v
}

// presume takes a reconciler's client to have a cache.
func (p writes) presume(v Version, fn *ssa.Function) Version {
	if v.Freshness == flow.PresumedStale && p.flow.InReconciler(fn) {
		return Version{Freshness: flow.Stale}
	}
	return v
}

func (p writes) liftVersion(w Write, hop ir.Hop) []Write {
	if !w.Version.Open {
		return []Write{w}
	}
	switch arg, bound := p.bind(w.Version.From, hop); {
	case !bound:
	case arg.Value == nil:
		w.Version = Version{}
	case w.Version.Freshness == flow.PresumedStale:
		call, _ := hop.At.(ssa.Value) // nil for go and defer
		w.Version = p.versionRead(flow.Origin{Kind: flow.ClientRead, Value: call, Client: arg})
	default:
		return p.withVersion(w, arg, hop.At)
	}
	return []Write{w}
}

func (p writes) closeVersion(w Write, fn *ssa.Function) []Write {
	switch {
	case !w.Version.Open || p.flow.InScope(w.Version.From.Param, fn):
	case w.Version.Freshness == flow.PresumedStale:
		w.Version = Version{Freshness: flow.PresumedStale}
	default:
		all := p.withReads(w, p.supplied(w.Version.From), nil)
		for i := range all {
			all[i].Version = Version{Freshness: all[i].Version.Freshness}
		}
		return all
	}
	return []Write{w}
}
