package writer

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
)

// A fault stands in for the server on one request. It may call send.
type fault func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error)

// wire records the requests of writers and passes them through a fault.
type wire struct {
	mu    sync.Mutex
	sent  []string // methods
	fault fault
}

func (w *wire) wrap(next http.RoundTripper) http.RoundTripper {
	return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
		if !strings.Contains(req.URL.Path, "/"+v1.GroupVersion.String()+"/") {
			return next.RoundTrip(req) // discovery
		}
		w.mu.Lock()
		w.sent = append(w.sent, req.Method)
		fault := w.fault
		w.mu.Unlock()
		if fault == nil {
			return next.RoundTrip(req)
		}
		return fault(req, func() (*http.Response, error) { return next.RoundTrip(req) })
	})
}

// requests returns the methods of the requests since it was last called.
func (w *wire) requests() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	sent := w.sent
	w.sent = nil
	return sent
}

func (w *wire) disturb(f fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = f
}

// onWrites passes the next n writes through f.
func (w *wire) onWrites(n int, f fault) {
	w.disturb(func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if req.Method == http.MethodGet || n == 0 {
			return send()
		}
		n--
		return f(req, send)
	})
}

// overtakenBy lets someone else act just before the request arrives.
func overtakenBy(act func()) fault {
	return func(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		act()
		return send()
	}
}

// refuse answers with code, and the server never sees the request.
func refuse(code int) fault {
	reasons := map[int]metav1.StatusReason{
		http.StatusForbidden:           metav1.StatusReasonForbidden,
		http.StatusConflict:            metav1.StatusReasonConflict,
		http.StatusTooManyRequests:     metav1.StatusReasonTooManyRequests,
		http.StatusInternalServerError: metav1.StatusReasonInternalError,
		http.StatusGatewayTimeout:      metav1.StatusReasonTimeout,
	}
	return func(req *http.Request, _ func() (*http.Response, error)) (*http.Response, error) {
		body := fmt.Sprintf(`{"apiVersion":"v1","kind":"Status","status":"Failure","message":"injected","code":%d,"reason":%q}`, code, reasons[code])
		return &http.Response{
			StatusCode: code,
			Request:    req,
			Header:     http.Header{"Content-Type": {"application/json"}},
			Body:       io.NopCloser(strings.NewReader(body)),
		}, nil
	}
}

// dryRun turns a request into one, behind the back of the client.
func dryRun(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
	req.URL.RawQuery += "&dryRun=All"
	return send()
}

// dropRequest fails the request before the server sees it.
func dropRequest(*http.Request, func() (*http.Response, error)) (*http.Response, error) {
	return nil, io.ErrClosedPipe
}

// servedBut lets the server handle the request, and then answers as f does.
func servedBut(f fault) fault {
	return func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		resp, err := send()
		if err != nil {
			return nil, err
		}
		if err := resp.Body.Close(); err != nil {
			return nil, err
		}
		return f(req, nil)
	}
}

var dropAnswer = servedBut(dropRequest)
