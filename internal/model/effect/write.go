package effect

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A Write is an update, patch or apply that goes to the API server.
type Write struct {
	Verb   library.Verb
	Status bool   // it goes to the status subresource
	Kind   string // as object.KindName has it
	// InPlace means that it goes through controller-runtime.
	InPlace bool

	Object  Object
	Version Version
	// Changes has the assignments to objects of the kind that can come before it.
	Changes []Change
	// Conflict is what becomes of its 409 Conflict.
	Conflict conflict.Handling

	Recurrence Recurrence
	// Failing means that it follows an error, and Deleting a test for a deletion timestamp.
	Failing, Deleting bool
	// IfBuilt is its recurrence if callers pass a built object, in which any part may differ.
	IfBuilt Recurrence
	// Open has the tests on the way whose meaning depends on the callers.
	Open []Test
	// Reconciled means that the root is one that a controller runs over and over.
	Reconciled bool
	// Controller names the root's controller, if the root is one.
	Controller string

	Cites Cites
}

// Cites has the lines that a message about a write may name.
type Cites struct {
	Read            string // how a version that may be stale was obtained
	Built, Borrowed ir.Line
}

// atWorst returns a write as callers that do everything wrong would make it.
func (w Write) atWorst() Write {
	if w.Version.Open || w.Version.Freshness == flow.PresumedStale {
		w.Version = Version{Freshness: flow.Stale}
	}
	if w.Object.Source == Given {
		w.Object.Source, w.Object.From = Built, Slot{}
	}
	w.Reconciled = true
	return w
}

// writes is the domain of Write.
type writes struct{ *Package }

func (p writes) sites(call ssa.CallInstruction) []*Site[Write] {
	var sites []*Site[Write]
	request := p.flow.ClientCall(call)
	if !request.DryRun && slices.Contains([]library.Verb{library.Update, library.Patch, library.Apply}, request.Verb) {
		sites = append(sites, &Site[Write]{
			At: call, Where: p.flow.Where(call.Pos()), Object: flow.Ref{Value: request.Object}, start: p.request(call, request),
		})
	}
	for callee, summary := range p.imported(call) {
		for _, export := range summary.Writes {
			if p.isForAnotherKind(export.Effect, callee) {
				continue
			}
			site := &Site[Write]{At: call, Where: export.Where, Via: export.Via, Earlier: export.Earlier, start: p.lift(export.Effect, callee.Hop())}
			if export.Effect.Object.Source == Given {
				site.Object, _ = p.bind(export.Effect.Object.From, callee.Hop())
			}
			sites = append(sites, site)
		}
	}
	return sites
}

// isForAnotherKind reports whether a status write is that of an implementation which a call does
// not mean, as another one writes the status of the kind that the call passes.
func (p writes) isForAnotherKind(w Write, call ir.Call) bool {
	isPassed := func(w Write) bool {
		return w.Status && w.Kind != "" && slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return object.KindName(object.KindOf(arg)) == w.Kind })
	}
	implementations := p.imports.Summaries(call.Callee)
	return len(implementations) > 1 && w.Status && w.Kind != "" && !isPassed(w) && slices.ContainsFunc(implementations, func(s *Summary) bool {
		return slices.ContainsFunc(s.Writes, func(e Export[Write]) bool { return isPassed(e.Effect) })
	})
}

// request returns the write that a client call makes, once for each origin of its object and version.
func (p writes) request(call ssa.CallInstruction, request library.Call) []Write {
	w := Write{Verb: request.Verb, Status: request.Status, InPlace: request.InPlace}
	if request.Object == nil || !library.IsObject(request.Object.Type()) {
		w.Kind, w.Changes = kindSent(call, request), anyChange
		return []Write{p.under(w, call)}
	}
	if p.besideDelete(call, request) {
		w.Object.Kept = AllShared
	}
	objects := flatMap(p.alternatives(call, request), func(v ssa.Value) []Write { return p.withObject(w, flow.Ref{Value: v}, call) })
	all := flatMap(objects, func(w Write) []Write {
		return p.withVersion(w, flow.Ref{Value: request.Object, Path: flow.ResourceVersion}, call)
	})
	for i := range all {
		all[i] = p.under(all[i], call)
	}
	return all
}

// kindSent returns the kind that a client call takes or returns, as object.KindName has it.
func kindSent(call ssa.CallInstruction, request library.Call) string {
	if results := call.Common().Signature().Results(); !request.InPlace && results.Len() > 0 {
		return object.KindName(object.Kind(results.At(0).Type()))
	}
	return object.KindName(object.Kind(library.Unwrap(request.Object).Type()))
}

func (p writes) lift(w Write, hop ir.Hop) []Write {
	all := flatMap(p.liftObject(w, hop), func(w Write) []Write { return p.liftVersion(w, hop) })
	for i := range all {
		all[i] = p.under(p.liftTests(all[i], hop), hop.At)
	}
	return all
}

// under adds what the function around an instruction does before and after it.
func (p writes) under(w Write, at ssa.Instruction) Write {
	w.Changes = mergeChanges(w.Changes, p.changesBefore(at, w.Kind))
	w.Conflict = p.handling(w.Conflict, at)
	w.Version = p.presume(w.Version, at.Parent())
	return p.withTests(w, at)
}

func (p writes) close(w Write, fn *ssa.Function) []Write {
	return p.closeVersion(p.closeObject(p.closeTests(w, fn), fn), fn)
}

func (p writes) arrive(w Write, root *ssa.Function) Write {
	w.Version = p.presume(w.Version, root)
	w.Conflict = dispatches(p).arrive(w.Conflict, root)
	w.Controller = p.controllerName(root)
	// A function that is only put in a table may be picked by a test.
	if w.Reconciled = p.flow.OnReconcilePath(root); w.Reconciled && !p.flow.IsController(root) {
		w.Recurrence = max(w.Recurrence, Occasional)
	}
	return w
}

func (writes) key(w Write) string {
	w.Cites = Cites{}
	return fmt.Sprint(w)
}

func (writes) cite(w, nearer Write) Write {
	w.Cites = Cites{cmp.Or(nearer.Cites.Read, w.Cites.Read), cmp.Or(nearer.Cites.Built, w.Cites.Built), cmp.Or(nearer.Cites.Borrowed, w.Cites.Borrowed)}
	return w
}

func (p writes) widen(w Write) Write {
	if len(w.Open) > 0 {
		w.Recurrence = max(w.Recurrence, Occasional) // one of them may be a guard
	}
	w.Changes, w.Open = anyChange, nil
	return w
}
