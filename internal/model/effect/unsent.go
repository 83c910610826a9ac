package effect

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// An Unsent is a call that takes an object and does not store one half of it: a
// plain write ignores the status, a status write the rest, and the Begin of a
// generated writer takes the status for stored.
type Unsent struct {
	Verb   library.Verb // None for Begin
	Status bool         // it goes to the status subresource
	Kind   *types.Named
	// OffersStatus means that its typed client has an UpdateStatus.
	OffersStatus bool

	// Pending means that the half has a change that no write has stored. Field
	// and Changed say which.
	Pending bool
	Field   flow.Path
	Changed ir.Line
	// Incidental means that one step of a caller makes the change, and another the
	// call, which was never meant to store it.
	Incidental bool
	// Exclusive means, besides, that the first step does not always make the change, and
	// that its answer decides whether the second runs.
	Exclusive bool

	// SentLater means that a write which stores the half can follow.
	SentLater bool
	// SentOtherwise means that one does on another way to the call.
	SentOtherwise bool
	// Wiped means that the response takes the change away before that.
	Wiped bool
	// Restored means that the half is assigned again after the call.
	Restored bool
	// Released means that the call lets a deleted object go.
	Released bool

	from            Slot // unless Pending
	inPlace, copied bool
	saved           bool // a copy of the half is taken first
	outlives        bool // callers may have the object
}

// A half is the part of an object that one endpoint stores and the other ignores.
type half struct {
	paths  []flow.Path
	writes flow.Writes
}

func (u Unsent) ignored() half {
	if u.Status {
		return half{[]flow.Path{flow.Spec, flow.Labels, flow.Annotations, flow.Finalizers, flow.Owners}, flow.PlainWrite}
	}
	return half{[]flow.Path{flow.Status}, flow.StatusWrite}
}

// unsent is the domain of Unsent. It stays in its package: the requests of other
// packages' helpers are sites themselves.
type unsent struct{ *Package }

func (p unsent) solve() []*Site[Unsent] {
	sites := solve(p.flow.Package, p).sites
	for _, site := range sites {
		for i, u := range site.Outcomes {
			site.Outcomes[i].SentOtherwise = slices.ContainsFunc(site.Outcomes, func(other Unsent) bool { return other.SentLater && other.Changed == u.Changed })
		}
	}
	return sites
}

func (p unsent) sites(call ssa.CallInstruction) []*Site[Unsent] {
	if step, index := library.WriterStepOf(call.Common()); step == library.WriterBegin {
		ref := flow.Ref{Value: library.Args(call.Common())[index]}
		return []*Site[Unsent]{{At: call, Object: ref, start: p.view(Unsent{Kind: object.KindAt(ref)}, call, ref).effects(true)}}
	}
	var sites []*Site[Unsent]
	for _, r := range p.flow.RequestsAt(call) {
		u := Unsent{Verb: r.Verb, Status: r.Status, Kind: object.KindAt(r.Object), inPlace: r.InPlace, copied: r.Copied}
		if u.Kind == nil || r.At != r.Inner || r.DryRun || !slices.Contains([]library.Verb{library.Create, library.Update, library.Patch, library.CreateOrUpdate}, r.Verb) {
			continue
		}
		site := &Site[Unsent]{At: call, Where: r.Where, Object: r.Object}
		if client := p.flow.ClientCall(call).Client; r.Direct {
			u.OffersStatus = !r.InPlace && library.Method(client.Type(), "UpdateStatus") != nil
		} else if site.Via = []ir.Line{r.Where}; p.flow.Sent(call)&u.ignored().writes != 0 || p.hasSiteInCallee(r) {
			continue
		}
		site.start = p.view(u, call, r.Object).effects(true)
		sites = append(sites, site)
	}
	return sites
}

// hasSiteInCallee reports whether a helper of this package knows the kind that it sends.
func (p unsent) hasSiteInCallee(r flow.Request) bool {
	return slices.ContainsFunc(p.flow.Callees(r.At.(ssa.CallInstruction)), func(call ir.Call) bool {
		return call.Body != nil && slices.ContainsFunc(p.flow.Requests(call.Body), func(inner flow.Request) bool {
			return inner.Where == r.Where && object.KindAt(inner.Object) != nil
		})
	})
}

func (p unsent) lift(u Unsent, hop ir.Hop) []Unsent {
	if !u.Pending {
		if arg, _ := p.bind(u.from, hop); arg.Value != nil && arg.Value.Parent() == hop.At.Parent() {
			return p.view(u, hop.At, arg).effects(false)
		}
		return nil
	}
	u.SentLater = u.SentLater || u.outlives && p.view(u, hop.At, flow.Ref{}).sentAfter()
	u.Released = u.Released || !u.Status && p.conds.Implies(hop.At, pathcond.Deleting)
	return []Unsent{u}
}

func (unsent) close(u Unsent, _ *ssa.Function) []Unsent { return []Unsent{u} }
func (unsent) widen(u Unsent) Unsent                    { return u }

func (unsent) arrive(u Unsent, _ *ssa.Function) Unsent {
	u.Restored = u.Restored || u.saved && u.SentLater
	return u
}

func (unsent) key(u Unsent) string {
	kind := u.Kind
	u.Kind, u.Field, u.Changed = nil, "", ""
	return fmt.Sprint(object.KindName(kind), u)
}

func (unsent) cite(u, nearer Unsent) Unsent {
	if nearer.Pending {
		u.Field, u.Changed = nearer.Field, nearer.Changed
	}
	return u
}
