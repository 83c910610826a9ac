// Package loststatus reports changes that are sent to the wrong endpoint, and
// so never reach the server.
package loststatus

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer is the loststatus rule.
var Analyzer = rule.New("loststatus", doc, run)

// A half is the part of an object that one endpoint stores and the other ignores.
type half struct {
	paths  []flow.Path
	writes flow.Writes
	remedy string
}

const finalizers = flow.Metadata + ".Finalizers"

var (
	status = half{[]flow.Path{flow.Status}, flow.StatusWrite, "write it through the status subresource"}
	rest   = half{[]flow.Path{flow.Spec, flow.Labels, flow.Annotations, finalizers, "*.ObjectMeta.OwnerReferences"}, flow.PlainWrite, "send it with Update or Patch"}
)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	reported := map[ir.Line]bool{}
	known := &memo{map[view]loss{}, map[ssa.Instruction]bool{}, map[*ssa.Function][]ssa.Instruction{}}
	for _, fn := range pass.Flow.Functions {
		for _, request := range pass.Flow.Requests(fn) {
			if request.Direct && request.Object.Value != nil && kindOf(request) == nil {
				pass.OfferToCallers(request.At, pass.Flow.Origins(request.Object.Value, "", request.At))
			}
			w, ok := halfWrite(pass, known, request)
			if !ok || reported[request.Where] && !request.Direct {
				continue
			}
			if found := w.lost(); found.change != "" {
				reported[request.Where] = true
				w.report(found)
			}
		}
	}
}

// halfWrite reports whether the server ignores one half of a request's object.
// A helper in this package is judged at its own request, unless it does not
// know the kind.
func halfWrite(pass *rule.Pass, known *memo, request flow.Request) (write, bool) {
	w := write{pass, known, request, kindOf(request), status}
	if w.kind == nil || request.At != request.Inner || request.DryRun ||
		!slices.Contains([]library.Verb{library.Create, library.Update, library.Patch, library.CreateOrUpdate}, request.Verb) {
		return w, false
	}
	if request.Status {
		w.ignored = rest
	}
	if !request.Direct && (pass.Flow.Sent(request.At)&w.ignored.writes != 0 || w.judgedInCallee() || pass.SuppressedInHelper(request.Where)) {
		return w, false
	}
	if request.Status {
		return w, !isDescribed(w.kind)
	}
	return w, hasSubresource(pass, w.kind, request)
}

func (w write) judgedInCallee() bool {
	return slices.ContainsFunc(w.Flow.Callees(w.At.(ssa.CallInstruction)), func(call ir.Call) bool {
		return call.Body != nil && slices.ContainsFunc(w.Flow.Requests(call.Body), func(inner flow.Request) bool {
			return inner.Where == w.Where && kindOf(inner) != nil
		})
	})
}

// A loss describes a change that nothing stores, or is empty.
type loss struct {
	change string
	wiped  bool // a later write would have stored it
	// incidental means that one step of a caller makes the change, and another the
	// write, which was never meant to store it.
	incidental bool
}

// lost finds a change, made here or by a caller, that is pending at the write
// and is lost. Writes that look the same from a caller share the answer.
func (w write) lost() loss {
	key := view{w.At, w.Object, w.Verb, w.Status, w.InPlace, w.Copied}
	found, ok := w.losses[key]
	// A recursion may come back to a call with a longer path to the object each time.
	if !ok && !w.climbing[w.At] {
		w.climbing[w.At] = true
		found = w.findLoss()
		w.losses[key], w.climbing[w.At] = found, false
	}
	return found
}

func (w write) findLoss() loss {
	if !w.Status && w.releasesObject() {
		return loss{}
	}
	sentLater := sync.OnceValue(func() bool { return w.sentInCallee() || w.sentAfter(w.At, map[*ssa.Function]bool{}) })
	var found loss
	for _, store := range w.pendingChanges() {
		if !w.sentOtherwise(store) && !w.putBack(store.Place, store) && (!sentLater() || w.wipes(store) && !w.saved(store.Place, store)) {
			found = loss{change: w.describe(store), wiped: sentLater()}
			if found.incidental = w.At != w.Inner && !store.Direct() && !found.wiped; !found.incidental {
				break
			}
		}
	}
	if found.change != "" {
		return found
	}
	callers := w.asCallersSeeIt()
	if len(callers) > 0 && sentLater() && w.saved(w.place(w.ignored.paths[0]), nil) {
		return loss{}
	}
	for _, caller := range callers {
		if found := caller.lost(); found.change != "" {
			return found
		}
	}
	return loss{}
}

// asCallersSeeIt returns the write at each call of its function, if the ignored
// half gets to it as the caller left it and is not restored afterwards.
func (w write) asCallersSeeIt() []write {
	fn, half := w.At.Parent(), w.ignored.paths[0]
	if w.Verb == library.CreateOrUpdate || slices.ContainsFunc(w.senders(fn), func(sender ssa.Instruction) bool { return w.Flow.Reaches(sender, w.At) }) || w.putBack(w.place(half), nil) {
		return nil
	}
	var callers []write
	for _, o := range w.Flow.Origins(w.Object.Value, w.Object.Path+half, w.At) {
		path, whole := o.Path.CutSuffix(half)
		if !whole || o.Param() == nil || o.Param().Parent() != fn || o.Path.ExceedsDepth(o.Value.Type()) {
			continue
		}
		for _, call := range w.Flow.Callers(fn) {
			if arg := call.Arg(o.Param()); arg != nil && arg.Parent() == call.Site.Parent() {
				caller := w
				caller.At, caller.Object, caller.Copied = call.Site, flow.Ref{Value: arg, Path: path}, w.Copied || o.Copied
				callers = append(callers, caller)
			}
		}
	}
	return callers
}

func (w write) describe(change *flow.Store) string {
	field, _ := change.Place.Cut(w.place(flow.Whole))
	names := strings.SplitN(strings.ReplaceAll(field.Selector(), "[i]", ""), ".", 4)
	return fmt.Sprintf("%s, changed at %s", strings.Join(names[:min(len(names), 3)], "."), w.Flow.WhereStored(change))
}

func (w write) report(found loss) {
	site := w.At.(ssa.CallInstruction)
	call, name := w.CallName(site), w.ArgName(site, w.Object.Value)+w.Object.Path.Selector()
	if !w.Direct {
		call = fmt.Sprintf("the write in %s (%s)", call, w.Where)
	}
	outcome := "no later write does; " + w.ignored.remedy
	if found.wiped {
		outcome = "its response wipes the change before the write that would; make the change after this call"
	}
	w.Report(rule.Finding{
		Pos: site.Pos(), Strict: found.incidental || onlyOffered(w.Pass, w.kind),
		Message: fmt.Sprintf("%s does not store %s%s, and %s", call, name, found.change, outcome),
	})
}
