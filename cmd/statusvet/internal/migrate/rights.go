package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
)

// An rbacMarker is a comment such as
//
//	// +kubebuilder:rbac:groups=example.com,resources=widgets/status,verbs=get;update
type rbacMarker struct {
	*code
	resources, verbs []string
	verbsEnd         token.Pos // invalid if the verbs are not a plain list with semicolons
}

var (
	rbacPrefix    = regexp.MustCompile(`^//\s*\+kubebuilder:rbac:`)
	rbacResources = regexp.MustCompile(`\bresources=(\{[^}]*\}|[^,\s]+)`)
	rbacVerbs     = regexp.MustCompile(`\bverbs=(\{[^}]*\}|[^,\s]+)`)
	rbacWord      = regexp.MustCompile(`[\w/*.-]+`)
)

func rbacMarkers(codes []*code) []rbacMarker {
	var markers []rbacMarker
	for _, c := range codes {
		for comment := range c.comments {
			resources, verbs := rbacResources.FindStringSubmatch(comment.Text), rbacVerbs.FindStringSubmatchIndex(comment.Text)
			if !rbacPrefix.MatchString(comment.Text) || resources == nil || verbs == nil {
				continue
			}
			list := comment.Text[verbs[2]:verbs[3]]
			marker := rbacMarker{code: c, resources: rbacWord.FindAllString(resources[1], -1), verbs: rbacWord.FindAllString(list, -1)}
			if list == strings.Join(marker.verbs, ";") && c.mayEdit(comment.Pos()) == nil {
				marker.verbsEnd = comment.Pos() + token.Pos(verbs[3])
			}
			markers = append(markers, marker)
		}
	}
	return markers
}

func (c *code) comments(yield func(*ast.Comment) bool) {
	for _, file := range c.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !yield(comment) {
					return
				}
			}
		}
	}
}

func (m rbacMarker) allows(verb string) bool {
	return slices.Contains(m.verbs, verb) || slices.Contains(m.verbs, "*")
}

// grant adds verbs to the first marker for a resource, unless some marker has
// them. It reports whether the markers then grant them all.
func grant(fix *edit.Fix, markers []rbacMarker, isResource func(string) bool, verbs ...string) bool {
	markers = slices.DeleteFunc(slices.Clone(markers), func(m rbacMarker) bool { return !slices.ContainsFunc(m.resources, isResource) })
	editable := slices.IndexFunc(markers, func(m rbacMarker) bool { return m.verbsEnd.IsValid() })
	for _, verb := range verbs {
		if slices.ContainsFunc(markers, func(m rbacMarker) bool { return m.allows(verb) }) {
			continue
		}
		if editable < 0 {
			return false
		}
		// One edit for each verb, so that fixes which share a marker add it once.
		fix.Add(markers[editable].insert(markers[editable].verbsEnd, ";"+verb))
		fix.Left = append(fix.Left, "Generate the role again, as an rbac marker has a new verb.")
	}
	return true
}

func (u *unit) grantWriter(fix *edit.Fix, updates []*update) {
	kind := strings.ToLower(u.kind.Obj().Name())
	plurals := []string{kind, kind + "s", kind + "es", strings.TrimSuffix(kind, "y") + "ies"}
	markers := rbacMarkers(u.members())
	need := func(subresource, what string, verbs ...string) {
		if !grant(fix, markers, func(resource string) bool {
			name, ok := strings.CutSuffix(resource, subresource)
			return ok && slices.Contains(plurals, name)
		}, verbs...) {
			fix.Left = append(fix.Left, fmt.Sprintf("See that your role may %s %s%s.", strings.Join(verbs, " and "), what, u.kind.Obj().Name()))
		}
	}
	uses := func(method string) bool {
		return slices.ContainsFunc(updates, func(u *update) bool { return u.method == method })
	}
	if uses("Apply") {
		need("/status", "the status of each ", "get", "patch")
	} else {
		need("/status", "the status of each ", "patch")
	}
	if uses("ApplyTyped") {
		need("", "each ", "get")
	}
}

// grantQuiet lets the client read each status that the module may update.
func (m *module) grantQuiet(fix *edit.Fix) {
	markers := rbacMarkers(m.codes)
	granted := len(markers) > 0
	for _, marker := range markers {
		for _, resource := range marker.resources {
			if strings.HasSuffix(resource, "/status") && marker.allows("update") {
				granted = grant(fix, markers, func(other string) bool { return other == resource }, "get") && granted
			}
		}
	}
	if !granted {
		fix.Left = append(fix.Left, "See that your role may get each status that it may update. Without that, status conflicts remain.")
	}
}
