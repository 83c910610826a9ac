package cachemutation

import "example.com/vet/api"

// The analysis must end on recursive types, generic or not, and on mutual recursion.

type schema struct {
	Name       string            `json:"name"`
	Items      *schema           `json:"items"`
	Not        *schema           `json:"not"`
	AnyOf      []schema          `json:"anyOf"`
	Properties map[string]schema `json:"properties"`
}

func graft(root, leaf *schema, path []string) {
	at := root
	for _, name := range path {
		child := at.Properties[name]
		child.Items, child.Not = &schema{Items: at.Not, Not: at.Items}, leaf
		child.AnyOf = append(child.AnyOf, *at, *leaf)
		at.Properties[name] = child
		at = child.Items
	}
}

func graftAll(root *schema, leaves []*schema) {
	for _, leaf := range leaves {
		graft(root, leaf, nil)
		graft(leaf, root.Items, nil)
		graft(root.Not, leaf.Not, nil)
	}
}

type tree[T any] struct {
	value       T
	left, right *tree[T]
}

func (t *tree[T]) leftmost() T {
	if t.left != nil {
		return t.left.leftmost()
	}
	return t.value
}

func ping(w *api.Widget, n int) {
	if n > 0 {
		pong(w, n-1)
	}
}

func pong(w *api.Widget, n int) {
	w.Status.ReadyReplicas++ // want "informer cache"
	ping(w, n)
}

func (c *controller) recursive() {
	a, _ := c.lister.Get("a")
	ping(a, 3)
	b, _ := c.lister.Get("b")
	(&tree[*api.Widget]{value: b}).leftmost().Spec.Image = "b" // want "informer cache"
}
