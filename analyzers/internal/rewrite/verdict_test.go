package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/internal/codemod"
)

type level int

const (
	silent level = iota
	strict
	byDefault
)

func (l level) String() string { return [...]string{"silent", "strict", "default"}[l] }

// A verdict is a finding without its words.
type verdict struct {
	codemod.Span
	rule  string
	level level
}

func analyze(t *testing.T, rules []*analysis.Analyzer, pkgs []*packages.Package) (verdicts []verdict) {
	graph, err := checker.Analyze(rules, pkgs, nil)
	check(t, err)
	for _, action := range graph.Roots {
		check(t, action.Err)
		for _, d := range action.Diagnostics {
			v := verdict{codemod.Span{From: d.Pos, To: d.Pos + 1}, action.Analyzer.Name, byDefault}
			if d.Category == "strict" {
				v.level = strict
			}
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// A loss is a verdict that a rewrite changes.
type loss struct {
	entry    string // as in the list of losses
	position token.Position
	was      level
}

// compare returns how verdicts on rewritten code, traced to their origins,
// differ from the fixture's own.
//
// A rule may report at the call of a new helper, so a verdict there counts for
// the statements that the helper took. It must be as strong as their strongest.
func (f *fixture) compare(after []verdict) (losses []loss) {
	kept, now := map[verdict]bool{}, map[verdict]level{}
	for _, v := range after {
		at, _ := f.statementAt(v.From)
		covered := slices.DeleteFunc(slices.Clone(f.verdicts), func(old verdict) bool {
			oldAt, _ := f.statementAt(old.From)
			return old.rule != v.rule || !v.Contains(old.From) && oldAt != at
		})
		if len(covered) == 0 {
			losses = append(losses, f.loss(v, silent, v.level))
		}
		for _, old := range covered {
			kept[old] = kept[old] || old.level == v.level || old.level < v.level && slices.ContainsFunc(covered, func(o verdict) bool { return o.level == v.level })
			now[old] = max(now[old], v.level)
		}
	}
	for _, old := range f.verdicts {
		if !kept[old] {
			losses = append(losses, f.loss(old, old.level, now[old]))
		}
	}
	slices.SortFunc(losses, func(a, b loss) int { return strings.Compare(a.entry, b.entry) })
	return slices.CompactFunc(losses, func(a, b loss) bool { return a.entry == b.entry })
}

func (f *fixture) loss(v verdict, was, now level) loss {
	at, position := f.statementAt(v.From)
	return loss{fmt.Sprintf("%s %s %s->%s", at, v.rule, was, now), position, was}
}

// statementAt names the innermost statement around pos in a way that outlasts
// edits to other functions. The third of a method is "dir/file.go:Type.method#3".
func (f *fixture) statementAt(pos token.Pos) (string, token.Position) {
	for _, pkg := range f.pkgs {
		for _, file := range pkg.Syntax {
			if !(codemod.Span{From: file.FileStart, To: file.FileEnd}).Contains(pos) {
				continue
			}
			position := pkg.Fset.Position(pos)
			position.Filename = filepath.ToSlash(strings.TrimPrefix(position.Filename, pkg.Module.Dir+string(filepath.Separator)))
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && codemod.SpanOf(fn).Contains(pos) {
					return fmt.Sprintf("%s:%s#%d", position.Filename, funcName(fn), statementIndex(fn, pos)), position
				}
			}
			return position.Filename, position
		}
	}
	return "imports", token.Position{}
}

func funcName(fn *ast.FuncDecl) string {
	if fn.Recv == nil {
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
	return strings.TrimPrefix(receiver, "*") + "." + fn.Name.Name
}

func statementIndex(fn *ast.FuncDecl, pos token.Pos) (index int) {
	count := 0
	for node := range ast.Preorder(fn) {
		_, isBlock := node.(*ast.BlockStmt)
		if _, ok := node.(ast.Stmt); ok && !isBlock {
			if count++; codemod.SpanOf(node).Contains(pos) {
				index = count
			}
		}
	}
	return index
}

// A tally counts verdicts by the kind of rewrite, once for each round.
type tally map[string]counts

type counts struct{ verdicts, changed, added int }

func (t tally) add(rewrite Rewrite, verdicts []verdict, losses []loss) {
	kind, _, _ := strings.Cut(rewrite.Name, ".")
	for _, name := range []string{kind, "total"} {
		c := t[name]
		c.verdicts += len(verdicts)
		for _, l := range losses {
			if l.was == silent {
				c.added++
			} else {
				c.changed++
			}
		}
		t[name] = c
	}
}

func (t tally) String() string {
	table := fmt.Sprintf("\n%-14s %8s %8s %8s\n", "rewrite", "verdicts", "changed", "added")
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if c := t[name]; name != "total" {
			table += fmt.Sprintf("%-14s %8d %8d %8d\n", name, c.verdicts, c.changed, c.added)
		}
	}
	return table + fmt.Sprintf("%-14s %8d %8d %8d", "total", t["total"].verdicts, t["total"].changed, t["total"].added)
}
