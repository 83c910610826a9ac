//go:build go1.24

package quiet

import (
	"context"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// answerLife is how long an answer hides older reads. It must end, because after
// a restore of etcd the older version is the true one.
const answerLife = time.Minute

func (c *quietClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	f, known := c.formOf(obj)
	err := c.wrapped.Get(ctx, key, obj, opts...)
	switch {
	case known && err == nil:
		c.served.noteSource(f, obj.GetNamespace())
		if newer := c.newer(ctx, f, obj); newer != nil {
			overwrite(obj, newer)
		} else {
			c.served.note(f, obj, fromReader)
		}
	case known && apierrors.IsNotFound(err):
		c.served.noteSource(f, key.Namespace)
		if created := c.justCreated(ctx, f, key); created != nil {
			obj.GetObjectKind().SetGroupVersionKind(f.GroupVersionKind) // as a cache does
			overwrite(obj, created)
			return nil
		}
	}
	return err
}

func (c *quietClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	f, known := c.formOf(list)
	if err := c.wrapped.List(ctx, list, opts...); err != nil || !known {
		return err
	}
	f.Kind = strings.TrimSuffix(f.Kind, "List")
	items, err := meta.ExtractList(list)
	if err != nil || f.level == levelTyped && !c.Scheme().Recognizes(f.GroupVersionKind) {
		return nil // the wrapped client's result stands
	}
	options := new(client.ListOptions).ApplyOptions(opts)
	switch {
	case options.Namespace != "":
		c.served.noteSource(f, options.Namespace)
	case options.Limit == 0: // a limited list may stop short of some namespace's informer
		c.served.noteSource(f, allNamespaces)
	}

	selector, replaceable := labelSelector(options)
	kept, changed := make([]runtime.Object, 0, len(items)), false
	for _, item := range items {
		obj, ok := item.(client.Object)
		if !ok {
			return nil
		}
		if options.Limit != 0 {
			c.served.noteSource(f, obj.GetNamespace())
		}
		var newer client.Object
		if replaceable {
			newer = c.newer(ctx, f, obj)
		}
		if newer == nil {
			c.served.note(f, obj, fromReader)
			kept = append(kept, obj)
			continue
		}
		if changed = true; selector.Matches(labels.Set(newer.GetLabels())) {
			newer.GetObjectKind().SetGroupVersionKind(obj.GetObjectKind().GroupVersionKind())
			kept = append(kept, newer)
		}
	}
	if !changed {
		return nil
	}
	return meta.SetList(list, kept)
}

// labelSelector returns what a list's items must match. It fails if there is a
// field selector too, which only the cache's indexes can evaluate.
func labelSelector(options *client.ListOptions) (labels.Selector, bool) {
	switch raw := options.Raw; {
	case options.FieldSelector != nil && !options.FieldSelector.Empty(), raw != nil && raw.FieldSelector != "":
		return nil, false
	case options.LabelSelector != nil:
		return options.LabelSelector, true
	case raw != nil:
		selector, err := labels.Parse(raw.LabelSelector)
		return selector, err == nil
	}
	return labels.Everything(), true
}

// newer returns what to serve in place of a read that lacks a recent write, or nil.
func (c *quietClient) newer(ctx context.Context, f form, read client.Object) client.Object {
	t := f.target(read)
	last := c.history.record(t)
	if last.uid == "" || !version.Older(read.GetResourceVersion(), last.version) || time.Since(last.at) > answerLife {
		return nil
	}
	var obj client.Object
	a := c.answers.newest(t, f)
	if !version.AtLeast(a.version, last.version) && last.level >= f.level {
		obj = c.fetch(ctx, t, f)
	}
	if obj == nil && version.Older(read.GetResourceVersion(), a.version) {
		obj = c.open(a, f)
	}
	if obj == nil || !succeeds(obj, read) {
		return nil
	}
	c.served.note(f, obj, fromServer)
	return obj
}

// justCreated returns an object that a read lacks though this client has just
// created it, or nil. It asks the server, since the cache may have seen the
// object come and go, and then no event would follow to correct an old answer.
func (c *quietClient) justCreated(ctx context.Context, f form, key client.ObjectKey) client.Object {
	t := target{GroupKind: f.GroupKind(), ObjectKey: key}
	last := c.history.record(t)
	if last.uid == "" || time.Since(last.created) > answerLife {
		return nil
	}
	obj := c.fetch(ctx, t, f)
	if obj == nil || obj.GetUID() != last.uid {
		return nil
	}
	c.served.note(f, obj, fromServer)
	return obj
}

// succeeds reports whether obj is a later version of read, or took its name later.
func succeeds(obj, read client.Object) bool {
	created := obj.GetCreationTimestamp().Time
	return version.Older(read.GetResourceVersion(), obj.GetResourceVersion()) &&
		(obj.GetUID() == read.GetUID() || !created.IsZero() && !created.Before(read.GetCreationTimestamp().Time))
}
