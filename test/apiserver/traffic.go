package apiserver

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// A Request is one that a client sent about objects in a namespace.
type Request struct {
	Method string
	Path   string
	Code   int // 0 if no answer came
}

// IsStatusWrite reports whether r wrote, or tried to write, a status subresource.
func (r Request) IsStatusWrite() bool {
	return r.Method != http.MethodGet && strings.HasSuffix(r.Path, "/status")
}

// Traffic records requests. It leaves out discovery and watches, which a client
// makes whatever its controller does.
type Traffic struct {
	mu       sync.Mutex
	requests []Request
}

// Record returns the traffic of all clients that are later made from config.
func Record(config *rest.Config) *Traffic {
	traffic := &Traffic{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return RoundTripper(func(req *http.Request) (*http.Response, error) {
			resp, err := next.RoundTrip(req)
			if strings.Contains(req.URL.Path, "/namespaces/") && !req.URL.Query().Has("watch") {
				traffic.add(req, resp)
			}
			return resp, err
		})
	})
	return traffic
}

func (t *Traffic) add(req *http.Request, resp *http.Response) {
	request := Request{Method: req.Method, Path: req.URL.Path}
	if resp != nil {
		request.Code = resp.StatusCode
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, request)
}

// Take returns the requests since the last Take.
func (t *Traffic) Take() []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	taken := slices.Clip(t.requests)
	t.requests = nil
	return taken
}

// RoundTripper makes a function an [http.RoundTripper].
type RoundTripper func(*http.Request) (*http.Response, error)

// RoundTrip calls f.
func (f RoundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
