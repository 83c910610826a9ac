package object

import (
	"fmt"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Callback is a function parameter, or a list of them, that is run on an
// object on its way to the server.
type Callback struct {
	Param int // counting the receiver
	Arg   int // which of its arguments the object is
	// Verb and Status say which request follows. For a mutate function it is CreateOrUpdate.
	Verb   library.Verb
	Status bool
	// Stored means that the object is known to be read from the server.
	Stored bool
}

// Callbacks has the callbacks of each function in view.
type Callbacks struct {
	f         *flow.Package
	summaries ir.Summaries[[]Callback]
}

// FindCallbacks sums up the functions of a package, given the callbacks of those that it imports.
func FindCallbacks(f *flow.Package, imported func(*types.Func) []*[]Callback) Callbacks {
	c := Callbacks{f, ir.NewSummaries(imported)}
	c.summaries.Solve(f.Package, f.Declared(), ir.Problem[[]Callback]{
		Needs:     f.DeclaredCallees,
		Summarize: c.summarize,
		Claims:    func(all *[]Callback) []string { return []string{fmt.Sprint(*all)} },
	})
	return c
}

// Of returns the callbacks of a declared function.
func (c Callbacks) Of(fn *ssa.Function) []Callback { return *c.summaries.Of(fn) }

func (c Callbacks) summarize(fn *ssa.Function) *[]Callback {
	var all []Callback
	for origin, callback := range c.run(fn) {
		if callback.Param = slices.Index(fn.Params, origin.Param()); callback.Param >= 0 && !strings.Contains(string(origin.Path), ".") && !slices.Contains(all, callback) {
			all = append(all, callback)
		}
	}
	return &all
}

// run yields the origins of the functions that fn runs on an object before a write, itself or through a callee.
func (c Callbacks) run(fn *ssa.Function) iter.Seq2[flow.Origin, Callback] {
	return func(yield func(flow.Origin, Callback) bool) {
		for _, part := range ir.WithClosures(fn) {
			for _, site := range c.f.Calls(part) {
				for callback, v := range c.runAt(site) {
					var path flow.Path
					if !ir.IsFunction(v.Type()) {
						path = "[]"
					}
					for _, origin := range c.f.Origins(v, path, site) {
						if !yield(origin, callback) {
							return
						}
					}
				}
			}
		}
	}
}

// runAt returns the function values, or lists of them, that one call runs on an object before a write.
func (c Callbacks) runAt(site ssa.CallInstruction) iter.Seq2[Callback, ssa.Value] {
	return func(yield func(Callback, ssa.Value) bool) {
		if callback, ok := c.givesWritten(site); ok && !yield(callback, site.Common().Value) {
			return
		}
		for _, call := range c.f.Callees(site) {
			for _, callbacks := range c.summaries.At(call) {
				for _, callback := range *callbacks {
					if callback.Param < len(call.Args) && !yield(callback, call.Args[callback.Param]) {
						return
					}
				}
			}
		}
	}
}

// givesWritten reports whether a call of a function value passes an object that is about to be written.
func (c Callbacks) givesWritten(site ssa.CallInstruction) (Callback, bool) {
	call := site.Common()
	if _, builtin := call.Value.(*ssa.Builtin); builtin || call.IsInvoke() || call.StaticCallee() != nil {
		return Callback{}, false
	}
	for i, arg := range call.Args {
		if !Is(arg.Type()) {
			continue
		}
		for _, at := range c.f.RunSites(site.Parent()) {
			if at, ok := at.(ssa.CallInstruction); ok && c.f.ClientCall(at).Mutate != nil && c.f.PlaceOf(c.f.ClientCall(at).Object) == c.f.PlaceOf(arg) {
				return Callback{Arg: i, Verb: library.CreateOrUpdate, Stored: true}, true
			}
		}
		sendsIt := func(r flow.Request) bool {
			if r.Verb != library.Update && r.Verb != library.Patch || r.Object.Value == nil || !c.f.Reaches(site, r.At) {
				return false
			}
			sent := c.f.PlaceAt(r.Object.Value, r.Object.Path)
			result, _ := ir.CallOf(sent.Root)
			return sent == c.f.PlaceOf(arg) || result != nil && result == site
		}
		sent := slices.DeleteFunc(slices.Clone(c.f.Requests(site.Parent())), func(r flow.Request) bool { return !sendsIt(r) })
		if len(sent) > 0 {
			r := sent[max(slices.IndexFunc(sent, func(r flow.Request) bool { return r.Verb == library.Update && !r.Status }), 0)]
			return Callback{Arg: i, Verb: r.Verb, Status: r.Status, Stored: slices.ContainsFunc(c.f.Origins(arg, Identity, site), flow.Origin.FromServer)}, true
		}
	}
	return Callback{}, false
}

// Edits returns what the package's functions do to the stored objects that they get as
// callbacks: those that a mutate function runs, and those that come before a plain Update.
func (c Callbacks) Edits() (mutations, beforeUpdate []Edit) {
	done := map[*ssa.Function]bool{}
	for _, fn := range c.f.Declared() {
		for origin, callback := range c.run(fn) {
			if !callback.Stored || callback.Status || callback.Verb == library.Patch || origin.Value == nil || origin.Param() != nil || !ir.IsFunction(origin.Value.Type()) {
				continue
			}
			for _, run := range c.f.FunctionsIn(origin.Value) {
				if done[run] {
					continue
				}
				if done[run] = true; callback.Verb == library.CreateOrUpdate {
					mutations = append(mutations, c.editsBy(run, callback)...)
				} else {
					beforeUpdate = append(beforeUpdate, c.editsBy(run, callback)...)
				}
			}
		}
	}
	return mutations, beforeUpdate
}

// EditsAt returns what the functions that a call hands to a helper do to the object, before one kind of request.
func (c Callbacks) EditsAt(site ssa.CallInstruction, verb library.Verb, status bool) (edits []Edit) {
	for callback, v := range c.runAt(site) {
		if _, handedOn := v.(*ssa.Parameter); !handedOn && v != site.Common().Value && callback.Verb == verb && callback.Status == status && ir.IsFunction(v.Type()) {
			for _, run := range c.f.FunctionsIn(v) {
				edits = append(edits, c.editsBy(run, callback)...)
			}
		}
	}
	return edits
}

func (c Callbacks) editsBy(run *ssa.Function, callback Callback) []Edit {
	index := callback.Arg + len(run.Params) - run.Signature.Params().Len()
	if index >= len(run.Params) {
		return nil
	}
	return Edits(c.f, run, flow.Place{Root: run.Params[index]}, nil)
}
