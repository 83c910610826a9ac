package flow

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/settings"
)

// Freshness says whether an object may lag behind the server.
type Freshness uint8

// The degrees of freshness.
const (
	Unsure        Freshness = iota
	Live                    // straight from the server
	Stale                   // from a cache
	PresumedStale           // through a controller-runtime Client, which in a reconciler has a cache
)

// directName matches the names that projects give a client without a cache. It
// only ever silences: such a client is often wired in another package.
var directName = regexp.MustCompile(`(?i:uncache|no_?n?cache|cacheless|api_?reader|api_?client)|(Direct|Live|Remote|(^|[^A-Za-z])(direct|live|remote))([^a-z]|$)`)

// Freshness judges an origin, following a controller-runtime client back to
// where this package wires it.
func (p *Package) Freshness(o Origin) Freshness {
	switch o.Kind {
	case Cache, StaleRead:
		return Stale
	case LiveRead, Response:
		return Live
	case ClientRead:
		if o.Client.Value == nil && p.ManagerClient == settings.Direct {
			return Unsure
		} else if o.Client.Value == nil {
			return PresumedStale
		}
		at, _ := o.Value.(ssa.Instruction)
		local := p.Origins(o.Client.Value, o.Client.Path, at)
		if slices.ContainsFunc(local, namedDirect) {
			return Unsure
		}
		return p.judgeClient(o.Client, p.Continue(local))
	}
	return Unsure
}

func namedDirect(o Origin) bool {
	return directName.MatchString(string(o.Path)) || o.Param() != nil && directName.MatchString(o.Param().Name())
}

// isSecondClient reports whether a client lies in a struct beside one of its type
// that is just called Client. That is the manager's, and this one is there because it differs.
func isSecondClient(client Place) bool {
	dot := strings.LastIndexByte(string(client.Path), '.')
	if dot < 0 || strings.EqualFold(string(client.Path[dot+1:]), "client") {
		return false
	}
	holder := client.Path[:dot].TypeIn(client.Root.Type())
	if holder == nil {
		return false
	}
	own := client.Path[dot:].TypeIn(holder)
	return own != nil && slices.ContainsFunc([]Path{".Client", ".client"}, func(first Path) bool {
		return first.TypeIn(holder) != nil && types.Identical(first.TypeIn(holder), own)
	})
}

func (p *Package) judgeClient(client Ref, origins []Origin) Freshness {
	verdicts := map[Freshness]bool{}
	for _, o := range origins {
		switch {
		case o.Kind == DirectClient:
			verdicts[Live] = true
		case o.Kind == CachedClient:
			verdicts[Stale] = true
		case o.Kind == Constant || o.Kind == Built && o.Path != "":
			// Not wired yet.
		case namedDirect(o), o.Kind == Unknown, !isFullClient(client) && !isFullClient(Ref{o.Value, o.Path}):
			verdicts[Unsure] = true
		default:
			verdicts[PresumedStale] = true
		}
	}
	switch {
	case verdicts[Unsure], verdicts[Live] && len(verdicts) > 1:
		return Unsure
	case verdicts[Live]:
		return Live
	case p.manager.mayBeDirect && isFullClient(client):
		return Unsure
	case verdicts[Stale]:
		return Stale
	case isSecondClient(p.PlaceAt(client.Value, client.Path)):
		return Unsure
	case verdicts[PresumedStale], isFullClient(client):
		return PresumedStale
	}
	return Unsure
}

func isFullClient(ref Ref) bool {
	if ref.Value == nil {
		return false
	}
	t := ref.Path.TypeIn(library.Unwrap(ref.Value).Type())
	return t != nil && library.IsFullClient(t)
}

// clientReadSource records which parameter a read's client comes from, so that
// callers can judge it, or else settles the matter here.
func (p *Package) clientReadSource(fn *ssa.Function, o Origin, s source) source {
	s.Param = -1
	if o.Client.Value == nil {
		return s
	}
	at, _ := o.Value.(ssa.Instruction)
	origins := p.Origins(o.Client.Value, o.Client.Path, at)
	if len(origins) == 1 && slices.Contains(fn.Params, origins[0].Param()) && !namedDirect(origins[0]) {
		s.Param, s.ClientPath = slices.Index(fn.Params, origins[0].Param()), origins[0].Path
		return s
	}
	s.Kind = p.judgeClient(o.Client, origins).kind()
	return s
}

// kind returns the kind of read that has this freshness.
func (f Freshness) kind() Kind {
	return map[Freshness]Kind{Unsure: UnsureRead, Live: LiveRead, Stale: StaleRead, PresumedStale: ClientRead}[f]
}

// settleClients applies what this package knows of its own wiring to a summary
// that leaves it.
func (p *Package) settleClients(fn *ssa.Function) {
	settle := func(sources []source) {
		for i, s := range sources {
			if s.Kind == ClientRead && s.Param >= 0 && s.ClientPath != "" {
				param := fn.Params[s.Param]
				wired := p.Continue([]Origin{{Kind: Parameter, Value: param, Path: s.ClientPath}})
				sources[i].Kind = p.judgeClient(Ref{param, s.ClientPath}, wired).kind()
			}
		}
	}
	for _, store := range p.summaries.Of(fn).Stores {
		settle(store.Sources)
	}
	for _, e := range slices.Concat(p.summaries.Of(fn).Results...) {
		settle(e.Sources)
	}
}
