package lostupdate

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// sendsAsGiven is a fact: a function updates objects that its callers supply,
// with the resourceVersion that they come with.
type sendsAsGiven struct{ Sends []send }

func (*sendsAsGiven) AFact()         {}
func (*sendsAsGiven) String() string { return "sendsAsGiven" }

// A send is an Update, with what is known of its object on the way back to
// where that was made.
type send struct {
	Where    ir.Line
	Param    int // in a fact, where the object is
	Path     flow.Path
	CopiedAt ir.Line // where it gets another object's resourceVersion
	Carried  [4]bool // which of the shared fields it gets from another object
}

// shared lists the metadata that others write to.
var shared = [4]struct {
	path flow.Path
	noun string
}{
	{flow.Labels, "labels"},
	{flow.Annotations, "annotations"},
	{flow.Metadata + ".Finalizers", "finalizers"},
	{flow.Metadata + ".OwnerReferences", "owners"},
}

// A loss is a send whose object turned out not to be the live one.
type loss struct {
	send
	builtAt ir.Line // empty if that is out of view
	kind    *types.Named
}

func (l loss) String() string {
	var text string
	if l.builtAt != "" {
		text = fmt.Sprintf(", built at %s,", l.builtAt)
	}
	switch {
	case l.CopiedAt != "":
		text += " with the live resourceVersion copied at " + l.CopiedAt.String() + ", so it"
	case l.kind != nil && !library.IsBuiltIn(object.KindName(l.kind)):
		text += " with no resourceVersion, so the server refuses it if the kind is a custom resource, and otherwise it"
	default:
		text += " with no resourceVersion, so it"
	}
	var lost []string
	for i, field := range shared {
		if !l.Carried[i] {
			lost = append(lost, field.noun)
		}
	}
	return fmt.Sprintf("%s erases the %s that others added, and their edits to the rest; change the live object and send that, or apply", text, rule.List(lost))
}

func (c *checker) checkUpdate(request flow.Request) {
	site := request.At.(ssa.CallInstruction)
	if c.afterDelete(request) {
		return
	}
	if lost, ok := c.newSearch(site.Pos()).trace(request.Object, site, send{Where: request.Where}); ok {
		c.Reportf(site.Pos(), "%s sends %s%s", c.CallName(site), c.ArgName(site, request.Object.Value), lost)
	}
}

// afterDelete reports whether an Update follows a Delete of its object, which is
// then meant to be replaced.
func (c *checker) afterDelete(update flow.Request) bool {
	return slices.ContainsFunc(c.Flow.Requests(update.At.Parent()), func(r flow.Request) bool {
		if r.Verb != library.Delete || !r.Direct || !c.Flow.Dominates(r.At, update.At) {
			return false
		}
		if r.Object.Value != nil {
			return c.Flow.PlaceOf(r.Object.Value) == c.Flow.PlaceOf(update.Object.Value)
		}
		deletion := r.At.(ssa.CallInstruction).Common()
		names := c.Flow.Origins(update.Object.Value, flow.Metadata+".Name", r.At)
		isName := func(arg ssa.Value) bool {
			return library.IsString(arg.Type()) && slices.ContainsFunc(c.Flow.Origins(arg, "", r.At), func(o flow.Origin) bool {
				return slices.ContainsFunc(names, func(name flow.Origin) bool { return name == o || o.Literal != "" && name.Literal == o.Literal })
			})
		}
		return types.Identical(c.clientOf(r), c.clientOf(update)) && slices.ContainsFunc(deletion.Args, isName)
	})
}

func (c *checker) clientOf(r flow.Request) types.Type {
	return c.Flow.ClientCall(r.At.(ssa.CallInstruction)).Client.Type()
}

func (c *checker) checkHelper(site ssa.CallInstruction) {
	for _, call := range c.Flow.Callees(site) {
		var helper sendsAsGiven
		if call.Callee == nil || call.Callee.Pkg() == c.Pkg || !c.ImportObjectFact(call.Callee, &helper) {
			continue
		}
		for _, s := range helper.Sends {
			if s.Param >= len(call.Args) || c.reported[replacement{s.Where, flow.Whole}] {
				continue
			}
			arg := call.Args[s.Param]
			if lost, ok := c.newSearch(site.Pos()).trace(flow.Ref{Value: arg, Path: s.Path}, site, s); ok && !c.Suppressed(site.Pos()) {
				c.reported[replacement{s.Where, flow.Whole}] = true
				c.Reportf(site.Pos(), "%s, at %s, sends %s%s", c.CallName(site), s.Where, c.ArgName(site, arg), lost)
			}
		}
	}
}

// A search follows the object of one Update through the callers, one at a time,
// because the object and its resourceVersion must be judged together.
type search struct {
	*checker
	pos  token.Pos
	seen map[*ssa.Parameter]bool
}

func (c *checker) newSearch(pos token.Pos) search { return search{c, pos, map[*ssa.Parameter]bool{}} }

func (s search) trace(ref flow.Ref, at ssa.Instruction, sent send) (loss, bool) {
	identity := s.guards.Ask(s.Flow.Origins, ref.Value, ref.Path.Append(object.Identity), at)
	if slices.ContainsFunc(identity, flow.Origin.FromServer) || s.knownStored(ref, at) {
		return loss{}, false
	}
	foreign := func(o flow.Origin) bool {
		return o.Kind != flow.Built && o.Kind != flow.Constant && !slices.ContainsFunc(identity, func(own flow.Origin) bool { return sameObject(own, o) })
	}
	part, _ := object.PartOf(s.Flow, ref.Value, ref.Path)
	for i, field := range shared {
		sent.Carried[i] = sent.Carried[i] || slices.ContainsFunc(s.guards.Ask(s.Flow.DataDeps, ref.Value, ref.Path.Append(field.path), at), func(o flow.Origin) bool {
			return foreign(o) && holds(o, field.path) && !s.ofOtherKind(o, part.Kind)
		})
	}
	if !slices.Contains(sent.Carried[:], false) {
		return loss{}, false
	}
	version := s.guards.Ask(s.Flow.Origins, ref.Value, ref.Path.Append(flow.ResourceVersion), at)
	if sent.CopiedAt == "" && slices.ContainsFunc(version, foreign) {
		sent.CopiedAt = s.whereSet(ref, at)
	}
	for _, o := range identity {
		if o.Param() != nil {
			if lost, ok := s.traceCallers(o, sent); ok {
				return lost, true
			}
		} else if sent.CopiedAt != "" || o.Kind == flow.Built && o.Where != "" && !slices.ContainsFunc(version, isSet) && !s.wrapsContent(ref, at) {
			return loss{sent, o.Where, part.Kind}, true
		}
	}
	return loss{}, false
}

func (s search) traceCallers(o flow.Origin, sent send) (loss, bool) {
	param := o.Param()
	path, ok := strings.CutSuffix(string(o.Path), string(object.Identity[1:]))
	if !ok || s.seen[param] {
		return loss{}, false
	}
	s.seen[param] = true
	// The parameter may hold the object by value, which is "*" of its address.
	sent.Param, sent.Path = slices.Index(param.Parent().Params, param), flow.Path(path+"&")
	if pointer, ok := strings.CutSuffix(path, "*"); ok {
		sent.Path = flow.Path(pointer)
	}
	callers := s.Flow.Callers(param.Parent())
	for _, call := range callers {
		if arg := call.Arg(param); arg != nil {
			if lost, ok := s.trace(flow.Ref{Value: arg, Path: sent.Path}, call.Site, sent); ok {
				return lost, true
			}
		}
	}
	if sent.CopiedAt != "" {
		traced := s.Flow.Continue([]flow.Origin{o})
		return loss{send: sent}, len(callers) == 0 && !slices.ContainsFunc(traced, flow.Origin.FromServer)
	}
	for _, name := range s.Flow.ExportedAs(param.Parent()) {
		if !s.Suppressed(s.pos) {
			s.facts[name] = append(s.facts[name], sent)
		}
	}
	return loss{}, false
}

// wrapsContent reports whether an object is unstructured and is given its
// content whole, which may have a resourceVersion in it.
func (c *checker) wrapsContent(ref flow.Ref, at ssa.Instruction) bool {
	if part, _ := object.PartOf(c.Flow, ref.Value, ref.Path); part.Kind != nil {
		return false
	}
	return slices.ContainsFunc(c.Flow.Origins(ref.Value, ref.Path.Append("*.Object"), at), func(o flow.Origin) bool {
		return o.Kind != flow.Built && o.Kind != flow.Response
	})
}

// knownStored reports whether at runs only for an object that came with a resourceVersion.
func (c *checker) knownStored(ref flow.Ref, at ssa.Instruction) bool {
	version := ref.Path.Append(flow.ResourceVersion)
	return slices.ContainsFunc(c.guards.At(at), func(test pathcond.Cond) bool {
		return test.Pred == pathcond.Present && c.Flow.PlaceOf(test.X) == c.Flow.PlaceAt(ref.Value, version)
	})
}

// whereSet returns where the object's resourceVersion is assigned.
func (c *checker) whereSet(ref flow.Ref, at ssa.Instruction) ir.Line {
	where := c.whereAssigned(ref.Value, ref.Path.Append(flow.ResourceVersion), at)
	if made, ok := c.Flow.PlaceOf(ref.Value).Root.(ssa.Instruction); ok {
		at = made
	}
	return cmp.Or(where, c.Flow.Where(ir.Pos(at)))
}

// whereAssigned returns the line that assigns v.path, inside a literal if need be.
func (c *checker) whereAssigned(v ssa.Value, path flow.Path, at ssa.Instruction) ir.Line {
	for _, store := range c.Flow.Reaching(v, path, at) {
		if store.Cause != flow.Assigned {
			continue
		}
		rest, _ := c.Flow.PlaceAt(v, path).Cut(store.Place)
		if load, ok := store.Value.(*ssa.UnOp); ok && rest != "" && c.Flow.Dominates(store.At, at) {
			if literal, ok := load.X.(*ssa.Alloc); ok && ir.IsTemporary(literal) {
				return cmp.Or(c.whereAssigned(literal, "*"+rest, load), c.Flow.WhereStored(store))
			}
		}
		return c.Flow.WhereStored(store)
	}
	return ""
}

// ofOtherKind reports whether an origin is known to lie in an object of another kind, such as the owner.
func (c *checker) ofOtherKind(o flow.Origin, kind *types.Named) bool {
	var its *types.Named
	if o.FromServer() {
		its = object.KindRead(c.Flow, o)
	} else if o.Param() != nil {
		its = object.Kind(o.Param().Type())
	}
	return its != nil && kind != nil && its.Obj().Name() != kind.Obj().Name() // another version is the same object
}

func isSet(o flow.Origin) bool { return !object.IsZero(o) }

// sameObject reports whether two origins are parts of the metadata of one object.
func sameObject(a, b flow.Origin) bool {
	outerA, _, _ := strings.Cut(string(a.Path), ".ObjectMeta")
	outerB, _, _ := strings.Cut(string(b.Path), ".ObjectMeta")
	return a.Kind == b.Kind && a.Value == b.Value && (outerA == outerB || a.Param() == nil)
}

// holds reports whether a data dependence has the metadata field at path in it.
func holds(o flow.Origin, path flow.Path) bool {
	field := string(path[strings.LastIndex(string(path), "."):])
	text := strings.TrimRight(string(o.Path), "*&")
	return strings.Contains(text, field) || strings.HasSuffix(text, ".ObjectMeta") || strings.HasPrefix(text, "*.Object[") || text == "*.Object" ||
		text == "" && o.Derived && (o.Kind.FromServer() || o.Param() != nil && object.Is(o.Param().Type()))
}
