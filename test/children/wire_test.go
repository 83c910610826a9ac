package children

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
)

// A wire is the network between an operator and the server.
type wire struct {
	mu       sync.Mutex
	requests []string // such as "apply" or "patch:409"

	before     func(verb string) // if set, it runs before each request
	loseAnswer bool              // to the next write
}

var errLost = errors.New("the answer was lost")

func verb(req *http.Request) string {
	switch {
	case req.URL.Query().Has("dryRun"):
		return "dry-run"
	case req.Header.Get("Content-Type") == string(types.ApplyPatchType):
		return "apply"
	}
	return strings.ToLower(req.Method)
}

func (w *wire) wrap(next http.RoundTripper) http.RoundTripper {
	return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
		if req.URL.Query().Has("watch") {
			return next.RoundTrip(req)
		}
		name := verb(req)
		if w.before != nil {
			w.before(name)
		}
		resp, err := next.RoundTrip(req)
		if err == nil && resp.StatusCode >= http.StatusBadRequest {
			name += fmt.Sprint(":", resp.StatusCode)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.requests = append(w.requests, name)
		if w.loseAnswer && req.Method != http.MethodGet && err == nil {
			w.loseAnswer = false
			return nil, errors.Join(errLost, resp.Body.Close())
		}
		return resp, err
	})
}

// race runs interfere before each of the next n requests with this verb.
func (w *wire) race(verb string, n int, interfere func()) {
	w.before = func(next string) {
		if next == verb && n > 0 {
			n--
			interfere()
		}
	}
}

// take returns the requests since the last take.
func (w *wire) take() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer func() { w.requests = nil }()
	return strings.Join(w.requests, " ")
}

// A cache shows what the server has, unless a test holds it at one state of one child.
type cache struct {
	client.Reader // for List, which a Writer never calls
	stripped      bool
	lagging       bool
	held          *unstructured.Unstructured // nil for an absent child
}

func (c *cache) hold(obj *unstructured.Unstructured) { c.lagging, c.held = true, obj }
func (c *cache) catchUp()                            { c.lagging = false }

func (c *cache) Get(ctx context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	found := c.held.DeepCopy()
	if !c.lagging {
		found = reference(obj)
		if err := admin().Get(ctx, key, found); err != nil {
			return err
		}
	} else if found == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	if c.stripped {
		found.SetManagedFields(nil)
	}
	return json.Unmarshal(get(found.MarshalJSON()), obj)
}

// A lister shows a cache as client-go does, for objects like one.
type lister struct {
	cache *cache
	like  client.Object
}

func (l lister) Get(name string) (client.Object, error) {
	obj := emptyLike(l.like)
	return obj, l.cache.Get(ctx, client.ObjectKey{Namespace: l.like.GetNamespace(), Name: name}, obj)
}
