// Package conditionlist reports misuse of a list of conditions.
package conditionlist

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the conditionlist rule.
var Analyzer = rule.New("conditionlist", doc, run)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	m := pass.Conditions
	var sets []condition.Use
	for _, use := range m.All() {
		if use.Op == condition.Set {
			sets = append(sets, use)
		}
	}
	checkAppends(pass, sets)
	for _, fn := range pass.Flow.Functions {
		var elements []*ssa.IndexAddr
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				switch instr := instr.(type) {
				case *ssa.IndexAddr:
					elements = append(elements, instr)
				case *ssa.Alloc:
					if m.RangeCopy(instr) != nil {
						checkCopy(pass, instr)
					}
				case *ssa.Call:
					checkCall(pass, m, instr, sets)
				}
			}
		}
		slices.SortStableFunc(elements, func(a, b *ssa.IndexAddr) int { return cmp.Compare(a.Pos(), b.Pos()) })
		picked := map[flow.Place]bool{}
		for _, element := range elements {
			if list := pass.Flow.PlaceOf(element.X); !picked[list] {
				picked[list] = checkPosition(pass, m, element, sets)
			}
		}
	}
}

func checkAppends(pass *rule.Pass, sets []condition.Use) {
	pass.CheckHazards(condition.Appends, func(use condition.Use) rule.Finding {
		if use.Type.Only("") {
			return rule.Finding{} // it makes room for an entry
		}
		finding := rule.Finding{Strict: use.Is(condition.Occasional)}
		search := "with no search for its type"
		if use.Is(condition.Narrow) {
			// Such a search is enough for a type that only ever has one status.
			finding.Strict = finding.Strict || hasOneStatus(use, sets)
			search = "after a search that matches on more than the type"
		} else {
			finding.Fix = useSetter(pass, use.Entry())
		}
		finding.Message = fmt.Sprintf("appends a condition %s, so the list can hold that type twice; replace the old entry, as meta.SetStatusCondition does", search)
		return finding
	})
}

func hasOneStatus(use condition.Use, sets []condition.Use) bool {
	statuses := use.Status.Texts()
	return use.Status.Known() && len(statuses) == 1 && !slices.ContainsFunc(sets, func(other condition.Use) bool {
		return other.Type.Known() && other.Type.Overlaps(use.Type) && other.SameKind(use.Effect) && other.Status != nil && !other.Status.Only(statuses[0])
	})
}

// checkPosition reports a first, last or other fixed entry of a stored list.
func checkPosition(pass *rule.Pass, m *condition.Model, element *ssa.IndexAddr, sets []condition.Use) bool {
	named := condition.OfList(element.X.Type())
	if named == nil || !isFixed(element.Index) || !m.Stored(element.X, "", element) || isArranged(pass, m, element) || isOnlyEntry(pass, element) {
		return false
	}
	// A project that fills a list by hand may keep one condition in it, or keep
	// it as a log with the newest last. The built-in kinds do neither.
	shape, kind := library.TypeName(named), m.KindOf(element.X)
	byHand, bySetter, builtIn := false, false, library.IsBuiltIn(shape)
	var same []condition.Use
	for _, set := range sets {
		if set.Shape != nil && set.Shape.Name == shape && set.List != nil && set.Kind.Overlaps(kind) {
			if set.Kind.Known() && kind.Known() {
				same = append(same, set)
			}
			upserts := set.Is(condition.KeepsTime) && !set.Is(condition.Appends)
			byHand, bySetter = byHand || !upserts, bySetter || upserts && set.Kind.Known()
			builtIn = builtIn && (upserts || !set.Kind.Known() || !kind.Known()) // a custom resource that borrows the type
		}
	}
	pass.Report(rule.Finding{
		Pos:     element.Pos(),
		Strict:  byHand && !bySetter && !builtIn || setOneType(same) && !library.IsBuiltIn(kind.Texts()[0]) || isNamedSlot(pass, element),
		Message: "this picks a condition by its position, but the order of the list means nothing and changes as types are added; look the type up",
	})
	return true
}

// isNamedSlot reports whether the index is a named constant, as in a list that
// keeps each type in a place of its own.
func isNamedSlot(pass *rule.Pass, element *ssa.IndexAddr) bool {
	return slices.ContainsFunc(pass.Enclosing(element.Pos()), func(node ast.Node) bool {
		indexed, ok := node.(*ast.IndexExpr)
		if !ok || indexed.Lbrack != element.Pos() {
			return false
		}
		_, literal := indexed.Index.(*ast.BasicLit)
		return !literal && pass.TypesInfo.Types[indexed.Index].Value != nil
	})
}

// setOneType reports whether there are sets, and all that name a type name the same.
func setOneType(sets []condition.Use) bool {
	types := map[string]bool{}
	for _, set := range sets {
		for _, name := range set.Type.Texts() {
			types[name] = true
		}
	}
	return len(types) == 1
}

// isOnlyEntry reports whether the list is known to have just one entry.
func isOnlyEntry(pass *rule.Pass, element *ssa.IndexAddr) bool {
	return slices.ContainsFunc(pass.Flow.DominatingConds(element), func(branch ir.Branch) bool {
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok || test.Op != token.EQL && test.Op != token.NEQ || branch.Truth != (test.Op == token.EQL) {
			return false
		}
		length, isCall := test.X.(*ssa.Call)
		one, isConstant := test.Y.(*ssa.Const)
		return isCall && isConstant && library.CallsBuiltin(length, "len") && one.Int64() == 1 &&
			pass.Flow.PlaceOf(length.Call.Args[0]) == pass.Flow.PlaceOf(element.X)
	})
}

// isFixed reports whether an index is a constant or counts back from the length.
func isFixed(index ssa.Value) bool {
	if back, ok := index.(*ssa.BinOp); ok && back.Op == token.SUB {
		length, ok := back.X.(*ssa.Call)
		return ok && length.Call.Value.Name() == "len" && isFixed(back.Y)
	}
	_, constant := index.(*ssa.Const)
	return constant
}

// isArranged reports whether the function has sorted the list or added to it.
func isArranged(pass *rule.Pass, m *condition.Model, element *ssa.IndexAddr) bool {
	if slices.ContainsFunc(pass.Flow.Origins(element.X, "", element), func(o flow.Origin) bool { return o.Kind == flow.Built }) {
		return true
	}
	return slices.ContainsFunc(pass.Flow.Calls(element.Parent()), func(call ssa.CallInstruction) bool {
		return library.NamesSorting(call.Common()) && m.Before(call, element)
	})
}

// checkCopy reports the first edit of a copy that nothing reads afterwards.
func checkCopy(pass *rule.Pass, copied ssa.Value) {
	var edits []ssa.Instruction
	var edited string // their paths
	for _, store := range pass.Flow.Stores(copied.Parent()) {
		if store.Place.Root == pass.Flow.PlaceOf(copied).Root && strings.HasPrefix(string(store.Place.Path), "*.") {
			edits, edited = append(edits, store.At), edited+string(store.Place.Path)
		}
	}
	if len(edits) == 0 {
		return
	}
	var reads []ssa.Instruction
	for _, user := range *copied.Referrers() {
		switch user := user.(type) {
		case *ssa.FieldAddr:
			if _, field := condition.FieldAt(user); field == 0 || strings.Contains(edited, "."+field.String()) {
				reads = append(reads, *user.Referrers()...)
			}
		case *ssa.BinOp:
		case *ssa.Store:
			if user.Addr != copied {
				return
			}
		case *ssa.MakeClosure, *ssa.MakeInterface, *ssa.Phi:
			return
		default:
			reads = append(reads, user)
		}
	}
	for _, read := range reads {
		if call, ok := read.(*ssa.Call); ok && (len(call.Call.Args) > 1 && slices.ContainsFunc(call.Call.Args, holdsList) || len(*call.Referrers()) > 0) {
			return // it may keep the copy
		}
		if !slices.Contains(edits, read) && slices.ContainsFunc(edits, func(edit ssa.Instruction) bool { return follows(edit, read, copied) }) {
			return
		}
	}
	pass.Reportf(ir.Pos(edits[0]), "this edits a copy of a condition that is then dropped, so the list keeps the old value; edit the entry through its index, or write the copy back")
}

func holdsList(v ssa.Value) bool {
	_, ok := condition.ListIn(v.Type())
	return ok || library.IsObject(v.Type())
}

// follows reports whether read can run after edit and before the copy is made anew.
func follows(edit, read ssa.Instruction, copied ssa.Value) bool {
	instrs := edit.Block().Instrs
	if slices.Contains(instrs[slices.Index(instrs, edit):], read) {
		return true
	}
	seen := map[*ssa.BasicBlock]bool{copied.(ssa.Instruction).Block(): true}
	for pending := slices.Clone(edit.Block().Succs); len(pending) > 0; pending = pending[1:] {
		if block := pending[0]; !seen[block] {
			if block == read.Block() {
				return true
			}
			seen[block] = true
			pending = append(pending, block.Succs...)
		}
	}
	return false
}

func checkCall(pass *rule.Pass, m *condition.Model, call *ssa.Call, sets []condition.Use) {
	if m.Callee(call).ReturnsList && len(*call.Referrers()) == 0 {
		pass.Reportf(call.Pos(), "%s returns the new list of conditions, which is dropped, so the change is lost; assign the result", pass.CallName(call))
	}
	found, finds := m.FoundBy(call)
	if found == nil {
		return
	}
	if finds == condition.FindsCopy {
		checkCopy(pass, call)
	}
	if m.Deref(call) == nil || m.NilTested(call) {
		return
	}
	wanted := m.TypeOf(call, call)
	if pass.Flow.OnSomePath(call, func(at ssa.Instruction) bool { return isEnsured(pass, m, at, wanted) }) {
		return
	}
	name := "the type"
	if texts := wanted.Texts(); len(texts) == 1 {
		name = texts[0]
	}
	isSet := slices.ContainsFunc(sets, func(set condition.Use) bool { return set.Type.Known() && set.Type.Overlaps(wanted) })
	pass.Report(rule.Finding{
		Pos:     call.Pos(),
		Strict:  isSet && m.InPhase(call, m.KindOf(library.Args(&call.Call)[0])), // the way into the phase may set it
		Message: fmt.Sprintf("%s returns nil when %s is absent, and its result is used with no test, so the controller panics; test it for nil", pass.CallName(call), name),
	})
}

// isEnsured reports whether the type is set or tested before at.
func isEnsured(pass *rule.Pass, m *condition.Model, at ssa.Instruction, wanted condition.Values) bool {
	if library.InitializesConditions(ir.Outermost(at.Parent()).Name()) {
		return true
	}
	for _, use := range m.Uses(at.Parent()) {
		if use.At == at || use.Op != condition.Set && use.Op != condition.Test || !use.Type.Overlaps(wanted) || !m.Before(use.At, at) {
			continue
		}
		if result, ok := use.At.(ssa.Value); ok {
			// What is not True may be absent.
			if use.Op == condition.Test && use.Status.Only(condition.True) && slices.ContainsFunc(pass.Flow.DominatingConds(at), func(branch ir.Branch) bool {
				return branch.Cond == result && !branch.Truth
			}) {
				continue
			}
			if found, _ := m.FoundBy(result); found != nil && !m.NilTested(found) {
				continue
			}
		}
		return true
	}
	return false
}
