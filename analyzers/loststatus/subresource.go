package loststatus

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// hasSubresource reports whether the server keeps a kind's status apart.
func hasSubresource(pass *rule.Pass, kind *types.Named, request flow.Request) bool {
	switch {
	case flow.Path(".Status").TypeIn(kind) == nil:
		return false
	case isDescribed(kind):
		// A kubelet registers its Node with a status, and a review is a question.
		return !strings.HasSuffix(kind.Obj().Name(), "Review") && (kind.Obj().Name() != "Node" || request.Verb != library.Create)
	case pass.Schema(kind.Obj()).CRD:
		return pass.Schema(kind.Obj()).Subresource
	}
	client := pass.Flow.ClientCall(request.Inner.(ssa.CallInstruction)).Client
	return client != nil && !request.InPlace && library.Method(client.Type(), "UpdateStatus") != nil
}

// onlyOffered reports whether a kind's subresource is known from nothing but an
// UpdateStatus that the package never calls. client-gen emits one for any kind
// with a Status field, whatever its CRD has.
func onlyOffered(pass *rule.Pass, kind *types.Named) bool {
	if isDescribed(kind) || pass.Schema(kind.Obj()).CRD {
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
