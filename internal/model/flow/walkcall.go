package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// followCall follows one result of a call into the callee.
func (w *walk) followCall(call *ssa.Call, index int, path Path, t trail) {
	if library.CallsBuiltin(call, "append") {
		w.followAppend(call, path, t)
		return
	}
	followed := false
	for _, target := range w.p.Callees(call) {
		if target.Local() {
			followed = true
			for _, ret := range w.p.Exits(target.Body) {
				w.follow(ret.Results[index], path, ret, t)
			}
		}
	}
	for _, use := range w.p.summariesAt(call) {
		if use.Results == nil && !use.library && !library.IsError(call.Call.Signature().Results().At(index).Type()) {
			followed = true // a recursive call of which nothing is known yet
		} else if index < len(use.Results) && len(use.Results[index]) > 0 {
			followed = true
			w.intoValue(w.p.describing(use.Results[index], call.Call.Signature().Results().At(index).Type(), path), use.args, call, path, t)
		}
	}
	if followed {
		return
	}
	origin := Origin{Kind: Computed, Value: call, Path: path}
	if w.p.unresolved(call) {
		origin.Kind = Unknown
	}
	w.emit(origin, t)
	w.intoArguments(call, t)
}

func (w *walk) intoArguments(call ssa.CallInstruction, t trail) {
	for _, arg := range library.Args(call.Common()) {
		w.intoOperand(arg, "", call, t)
		for _, element := range library.Elements(arg) {
			w.intoOperand(element, "", call, t)
		}
	}
}

func (w *walk) followAppend(call *ssa.Call, path Path, t trail) {
	w.follow(call.Call.Args[0], path, call, t)
	switch {
	case path != "":
		w.follow(call.Call.Args[1], path, call, t)
	case w.entersParts(t):
		w.follow(call.Call.Args[1], "[]", call, w.enterPart(t, "[]"))
		fallthrough
	default:
		w.emit(Origin{Kind: Built, Value: call}, t)
	}
}

// intoValue looks path up in what a summary says of a value. The entry with
// the longest matching path is the one that was assigned last.
func (w *walk) intoValue(entries []entry, args []ssa.Value, site ssa.Instruction, path Path, t trail) {
	var best entry
	var rest Path
	for _, e := range entries {
		if after, ok := path.Cut(e.Path); ok {
			if len(e.Path) >= len(best.Path) {
				best, rest = e, after
			}
		} else if part, ok := e.Path.Cut(path); ok && w.entersParts(t) {
			w.intoSources(e.Sources, args, site, "", w.enterPart(t, part))
		}
	}
	w.intoSources(best.Sources, args, site, rest, t)
}

// intoSources turns a summary's sources into origins at one call of it.
func (w *walk) intoSources(sources []source, args []ssa.Value, site ssa.Instruction, rest Path, t trail) {
	call, _ := site.(ssa.Value)
	for _, s := range sources {
		switch {
		case s.Derived && w.mode&through == 0:
		case s.Kind == Parameter && s.Param >= len(args):
		case s.Kind == Parameter && s.Derived:
			w.intoOperand(args[s.Param], s.Path, site, t)
		case s.Kind == Parameter:
			onward := t
			onward.copied = t.copied || s.Copied
			w.follow(args[s.Param], s.Path.Append(rest), site, onward)
		default:
			origin := Origin{Kind: s.Kind, Value: call, Path: s.Path, Copied: s.Copied, Derived: s.Derived, Literal: s.Literal, Where: s.Where}
			if s.Kind.FromServer() && w.p.LeavesPackage(site) {
				origin.Where = w.p.Where(site.Pos()) // the reader knows this call, not the library behind it
			}
			if !s.Derived {
				origin.Path = s.Path.Append(rest)
			}
			if s.Kind == ClientRead && s.Param >= 0 && s.Param < len(args) {
				origin.Client = Ref{args[s.Param], s.ClientPath}
			}
			w.emit(origin, t)
			if s.mixed {
				w.intoArguments(site.(ssa.CallInstruction), t)
			}
		}
	}
}
