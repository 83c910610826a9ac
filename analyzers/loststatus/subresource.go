package loststatus

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// marked is a fact on a kind with kubebuilder markers, which then alone say
// whether its CRD has the status subresource.
type marked struct{ Subresource bool }

func (*marked) AFact()         {}
func (*marked) String() string { return "marked kind" }

// kindMarker matches the markers which show that controller-gen makes a type's CRD.
var kindMarker = regexp.MustCompile(`^\+kubebuilder:(object:root|resource|printcolumn|storageversion|subresource)`)

// exportMarkers reads the markers above each type. As in controller-tools, they
// may stand in a comment of their own above the doc comment.
func exportMarkers(pass *rule.Pass) {
	for _, file := range pass.Files {
		comments := file.Comments
		for _, decl := range file.Decls {
			var fact *marked
			for ; len(comments) > 0 && comments[0].Pos() < decl.End(); comments = comments[1:] {
				for _, comment := range comments[0].List {
					marker := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
					subresource := strings.HasPrefix(marker, "+kubebuilder:subresource:status")
					if comment.Pos() < decl.Pos() && (subresource || kindMarker.MatchString(marker) && fact == nil) {
						fact = &marked{subresource}
					}
				}
			}
			if decl, ok := decl.(*ast.GenDecl); ok && fact != nil && len(decl.Specs) == 1 {
				if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok {
					pass.ExportObjectFact(pass.TypesInfo.Defs[spec.Name], fact)
				}
			}
		}
	}
}

// hasSubresource reports whether the server keeps a kind's status apart.
func hasSubresource(pass *rule.Pass, kind *types.Named, request flow.Request) bool {
	var fact marked
	switch {
	case flow.Path(".Status").TypeIn(kind) == nil:
		return false
	case isDescribed(kind):
		// A kubelet registers its Node with a status, and a review is a question.
		return !strings.HasSuffix(kind.Obj().Name(), "Review") && (kind.Obj().Name() != "Node" || request.Verb != library.Create)
	case pass.ImportObjectFact(kind.Obj(), &fact):
		return fact.Subresource
	}
	client := pass.Flow.ClientCall(request.Inner.(ssa.CallInstruction)).Client
	return client != nil && !request.InPlace && library.Method(client.Type(), "UpdateStatus") != nil
}

// onlyOffered reports whether a kind's subresource is known from nothing but an
// UpdateStatus that the package never calls. client-gen emits one for any kind
// with a Status field, whatever its CRD has.
func onlyOffered(pass *rule.Pass, kind *types.Named) bool {
	if isDescribed(kind) || pass.ImportObjectFact(kind.Obj(), new(marked)) {
		return false
	}
	return !slices.ContainsFunc(pass.Flow.Functions, func(fn *ssa.Function) bool {
		return slices.ContainsFunc(pass.Flow.Requests(fn), func(r flow.Request) bool { return r.Status && kindOf(r) == kind })
	})
}

func isDescribed(kind *types.Named) bool {
	return library.Described(library.PathOf(kind.Obj()))
}

// kindOf returns the struct type of the object that a request sends, or nil.
func kindOf(request flow.Request) *types.Named {
	if request.Object.Value == nil {
		return nil
	}
	t := request.Object.Path.TypeIn(library.Unwrap(request.Object.Value).Type())
	if t == nil || types.IsInterface(t) || library.IsUnstructured(t) {
		return nil
	}
	return library.Named(t)
}
