package conditionlist

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/library"
)

// useSetter rewrites "list = append(list, c)" to meta.SetStatusCondition(&list, c).
// It returns nil for any other statement.
func useSetter(pass *rule.Pass, at ssa.Instruction) *analysis.SuggestedFix {
	site, ok := at.(*ssa.Call)
	if !ok || !isStandardList(site.Type()) {
		return nil
	}
	call, enclosing := pass.CallExpr(site), pass.Enclosing(site.Pos())
	if call == nil || site.Call.Value.Name() != "append" || len(call.Args) != 2 || call.Ellipsis.IsValid() {
		return nil
	}
	for _, node := range enclosing {
		assign, ok := node.(*ast.AssignStmt)
		if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || assign.Rhs[0] != call {
			continue
		}
		list := assign.Lhs[0]
		if types.ExprString(list) != types.ExprString(call.Args[0]) || !pass.TypesInfo.Types[list].Addressable() {
			return nil
		}
		name, edits := importMeta(pass, assign.Pos())
		start, end, address := assign.Pos(), call.Args[0].Pos(), "&"
		if star, ok := call.Args[0].(*ast.StarExpr); ok {
			end, address = star.X.Pos(), ""
		}
		return &analysis.SuggestedFix{
			Message:   "Use meta.SetStatusCondition",
			TextEdits: append(edits, analysis.TextEdit{Pos: start, End: end, NewText: []byte(name + "SetStatusCondition(" + address)}),
		}
	}
	return nil
}

func isStandardList(t types.Type) bool {
	slice, ok := types.Unalias(t).(*types.Slice)
	return ok && types.Identical(slice.Elem(), condition.OfList(t)) && library.IsType(slice.Elem(), library.MetaV1, "Condition")
}

// importMeta returns the qualifier for apimachinery's meta package at pos, and
// the edit that imports it if the file does not.
func importMeta(pass *rule.Pass, pos token.Pos) (string, []analysis.TextEdit) {
	file, scope := pass.File(pos), pass.Pkg.Scope().Innermost(pos)
	for _, spec := range file.Imports {
		imported := pass.TypesInfo.PkgNameOf(spec)
		if imported == nil || library.Unvendored(imported.Imported().Path()) != library.APIMeta {
			continue
		}
		if imported.Name() == "." {
			return "", nil
		}
		if _, visible := scope.LookupParent(imported.Name(), pos); visible == imported {
			return imported.Name() + ".", nil
		}
	}
	name, spec := "meta", strconv.Quote(library.APIMeta)
	for _, taken := scope.LookupParent(name, pos); taken != nil; _, taken = scope.LookupParent(name, pos) {
		name = "api" + name
	}
	if name != "meta" {
		spec = name + " " + spec
	}
	insert := func(at token.Pos, text string) (string, []analysis.TextEdit) {
		return name + ".", []analysis.TextEdit{{Pos: at, End: at, NewText: []byte(text)}}
	}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Rparen.IsValid() {
			// Next to its relatives, if there are any; formatting sorts it in.
			for _, other := range decl.Specs {
				if other := other.(*ast.ImportSpec); strings.HasPrefix(other.Path.Value, `"k8s.io/`) {
					return insert(other.Pos(), spec+"\n\t")
				}
			}
			return insert(decl.Lparen+1, "\n\t"+spec+"\n")
		}
	}
	return insert(file.Name.End(), "\n\nimport "+spec)
}
