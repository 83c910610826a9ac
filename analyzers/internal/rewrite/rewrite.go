// Package rewrite changes the form of a program and keeps its meaning. Its test
// rewrites all fixtures, and expects the rules to give the same verdicts.
//
// A rewrite has many sites in a function. To keep the runs few, it deals them
// out to three rounds, and a round changes all functions at once.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/internal/codemod"
)

// A Rewrite is one round of one kind of change.
type Rewrite struct {
	Name string
	edit func(*program)
}

// All returns the rewrites.
func All() []Rewrite {
	all := slices.Concat(
		inRounds("invert", everywhere(invertIf)),
		inRounds("return", everywhere(returnEarly)),
		inRounds("branch", everywhere(addBranch)),
		inRounds("field", everywhere(carryInField)),
		inRounds("slice", everywhere(carryInSlice)),
		[]Rewrite{{"defer", inRound(everywhere(addDefer), 0, 1)}, {"rename", rename}},
	)
	for _, form := range forms {
		all = append(all, inRounds(form.name+"-step", everywhere(form.extractStep))...)
		all = append(all, inRounds(form.name+"-tail", form.extractTails)...)
	}
	return all
}

// Change returns the edits to packages, which must be in the order of their imports.
func (r Rewrite) Change(pkgs []*packages.Package) *codemod.Change {
	p := &program{Change: codemod.New(pkgs), pkgs: pkgs}
	r.edit(p)
	return p.Change
}

type program struct {
	*codemod.Change
	pkgs  []*packages.Package
	names int
}

// fresh returns a name that is not in use.
func (p *program) fresh(stem string) string {
	p.names++
	return fmt.Sprintf("%s_%d", stem, p.names)
}

// A function is a declaration that is being rewritten.
type function struct {
	*program
	pkg  *types.Package
	info *types.Info
	decl inspector.Cursor
}

// A site makes the edits for one place.
type site func()

const rounds = 3

func inRounds(name string, sites func(*function) []site) (all []Rewrite) {
	for round := range rounds {
		all = append(all, Rewrite{fmt.Sprintf("%s.%d", name, round+1), inRound(sites, round, rounds)})
	}
	return all
}

func inRound(sites func(*function) []site, round, of int) func(*program) {
	return func(p *program) {
		for _, pkg := range p.pkgs {
			for file := range inspector.New(pkg.Syntax).Root().Children() {
				for decl := range file.Preorder((*ast.FuncDecl)(nil)) {
					if !free(file.Node().(*ast.File), decl.Node().(*ast.FuncDecl)) {
						continue
					}
					for i, edit := range sites(&function{p, pkg.Types, pkg.TypesInfo, decl}) {
						if i%of == round {
							edit()
						}
					}
				}
			}
		}
	}
}

// everywhere offers each node of a function to try, which returns nil for those that are no site.
func everywhere(try func(*function, inspector.Cursor) site) func(*function) []site {
	return func(f *function) (sites []site) {
		for c := range f.decl.Preorder() {
			if edit := try(f, c); edit != nil {
				sites = append(sites, edit)
			}
		}
		return sites
	}
}

// free reports whether the statements of a function can move. A suppression is
// about the lines that it stands at, and a goto cannot cross a declaration.
func free(file *ast.File, decl *ast.FuncDecl) bool {
	if decl.Body == nil || ast.IsGenerated(file) {
		return false
	}
	for _, group := range file.Comments {
		if (group == decl.Doc || codemod.SpanOf(decl).Contains(group.Pos())) &&
			slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.Contains(c.Text, "statusvet:") }) {
			return false
		}
	}
	return !contains(decl, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO })
}

// contains reports whether root is or holds a node of type N that matches.
func contains[N ast.Node](root ast.Node, match func(N) bool) bool {
	for node := range ast.Preorder(root) {
		if node, ok := node.(N); ok && match(node) {
			return true
		}
	}
	return false
}

// signature returns the type of the function that c is the body of, or nil.
func signature(c inspector.Cursor) *ast.FuncType {
	if _, ok := c.Node().(*ast.BlockStmt); ok {
		switch fn := c.Parent().Node().(type) {
		case *ast.FuncDecl:
			return fn.Type
		case *ast.FuncLit:
			return fn.Type
		}
	}
	return nil
}

// isObject reports whether t is a Kubernetes object or list, or a pointer to one.
func isObject(t types.Type) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "GetResourceVersion")
	return method != nil
}
