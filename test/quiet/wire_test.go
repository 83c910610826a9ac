package quiet

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
)

// A wire is the network between a client under test and the server.
type wire struct {
	mu       sync.Mutex
	requests []string // such as "PUT status", but for discovery and watches
	watches  []string // their paths

	// beforeWrite, if set, decides the fate of each write.
	beforeWrite func() fate
	// versionPrefix is put before each resourceVersion that the client sees in JSON.
	versionPrefix string
}

type fate int

const (
	delivered fate = iota
	requestLost
	answerLost
	resent // the answer is a timeout with Retry-After, so client-go sends it again
)

var errLost = errors.New("lost on the wire")

// once gives the next write a fate.
func (w *wire) once(f func() fate) {
	w.beforeWrite = func() fate {
		w.beforeWrite = nil
		return f()
	}
}

func (w *wire) lose(f fate) { w.once(func() fate { return f }) }

// take returns the requests since the last take.
func (w *wire) take() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := strings.Join(w.requests, ", ")
	w.requests = nil
	return taken
}

func (w *wire) record(req *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch path := req.URL.Path; {
	case req.URL.Query().Has("watch"):
		w.watches = append(w.watches, path)
	case strings.HasSuffix(path, "/status"):
		w.requests = append(w.requests, req.Method+" status")
	case strings.Contains(path, "/namespaces/") || strings.Contains(path, "/clusterroles"):
		w.requests = append(w.requests, req.Method)
	}
}

func (w *wire) roundTrip(next http.RoundTripper, req *http.Request) (resp *http.Response, err error) {
	w.record(req)
	if req.URL.Query().Has("watch") {
		return next.RoundTrip(req)
	}
	f := delivered
	if before := w.beforeWrite; before != nil && req.Method != http.MethodGet {
		f = before()
	}
	if f == requestLost {
		return nil, errLost
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	onRealTime(func() { resp, err = w.exchange(next, req.WithContext(context.Background())) })
	if f == answerLost {
		return nil, errLost
	}
	if f == resent && err == nil {
		resp.StatusCode = http.StatusGatewayTimeout
		resp.Header.Set("Retry-After", "0")
	}
	return resp, err
}

func (w *wire) exchange(next http.RoundTripper, req *http.Request) (*http.Response, error) {
	const key = `"resourceVersion":"`
	if req.Body != nil && w.versionPrefix != "" {
		body, err := replaced(req.Body, key+w.versionPrefix, key)
		if err != nil {
			return nil, err
		}
		req.Body, req.ContentLength = io.NopCloser(body), body.Size()
	}
	resp, err := next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	body, err := replaced(resp.Body, key, key+w.versionPrefix)
	resp.Body = io.NopCloser(body)
	return resp, err
}

func replaced(body io.ReadCloser, old, new string) (*bytes.Reader, error) {
	data, err := io.ReadAll(body)
	return bytes.NewReader(bytes.ReplaceAll(data, []byte(old), []byte(new))), errors.Join(err, body.Close())
}

var realTime = make(chan func())

func init() {
	go func() {
		for job := range realTime {
			go job()
		}
	}()
}

// onRealTime runs job outside the caller's synctest bubble, whose clock stands
// still meanwhile. So a test can sleep for an hour, and still use the network.
func onRealTime(job func()) {
	var done sync.Mutex // a channel would belong to the bubble
	done.Lock()
	realTime <- func() {
		defer done.Unlock()
		job()
	}
	done.Lock()
}
