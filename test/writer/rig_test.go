package writer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/gentype"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd") }

var (
	must   = apiserver.Must
	scheme = newScheme()
	serial atomic.Int64 // makes names and edits unique
)

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err)
	}
	return scheme
}

// writer is what the Writers of all kinds have in common. C is the kind's TypedClient.
type writer[T client.Object, C any] interface {
	Begin(T)
	Apply(context.Context, client.Client, T) error
	ApplyTyped(context.Context, C, T) error
}

// rig connects writers to the server through one of the two clients, by way of
// a wire that a test can watch and disturb. Everyone else uses admin.
type rig struct {
	*wire
	t         *testing.T
	namespace string
	typed     bool
	admin     client.Client
	client    client.Client
	rest      rest.Interface
}

func throughBothClients(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("Apply", func(t *testing.T) { test(t, newRig(t, false)) })
	t.Run("ApplyTyped", func(t *testing.T) { test(t, newRig(t, true)) })
}

func newRig(t *testing.T, typed bool) *rig {
	admin, err := client.New(apiserver.Config(), client.Options{Scheme: scheme})
	must(t, err)
	r := &rig{t: t, namespace: apiserver.Namespace(t), typed: typed, admin: admin, wire: &wire{}}
	r.connect(apiserver.Config())
	return r
}

// connect makes the writers' clients from config.
func (r *rig) connect(config *rest.Config) {
	config.Wrap(r.wrap)
	var err error
	r.client, err = client.New(config, client.Options{Scheme: scheme})
	must(r.t, err)

	config.APIPath, config.GroupVersion = "/apis", &v1.GroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	r.rest, err = rest.RESTClientFor(config)
	must(r.t, err)
}

// typedClient is the type that generated clientsets embed.
func typedClient[T client.Object](r *rig, resource, namespace string, empty func() T) *gentype.Client[T] {
	return gentype.NewClient(resource, r.rest, runtime.NewParameterCodec(scheme), namespace, empty)
}

func apply[T client.Object, C any](r *rig, w writer[T, C], typed C, obj T) error {
	if r.typed {
		return w.ApplyTyped(r.t.Context(), typed, obj)
	}
	return w.Apply(r.t.Context(), r.client, obj)
}

// mergePatch changes the stored object and leaves obj alone.
func (r *rig) mergePatch(obj client.Object, format string, args ...any) {
	r.t.Helper()
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
	must(r.t, r.admin.Patch(r.t.Context(), clone(obj), patch))
}

func (r *rig) editSpec(obj client.Object) {
	r.t.Helper()
	r.mergePatch(obj, `{"spec":{"size":%d}}`, serial.Add(1))
}

func (r *rig) editMetadata(obj client.Object) {
	r.t.Helper()
	r.mergePatch(obj, `{"metadata":{"annotations":{"edit":"%d"}}}`, serial.Add(1))
}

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

func (r *rig) wantRequests(atMost int) {
	r.t.Helper()
	if sent := r.requests(); len(sent) > atMost {
		r.t.Errorf("sent %v, want at most %d requests", sent, atMost)
	}
}

func wantError(t *testing.T, err error, accepts func(error) bool, what string) {
	t.Helper()
	if err == nil || !accepts(err) {
		t.Errorf("got error %v, want %s", err, what)
	}
}

func wantErrorSaying(t *testing.T, err error, text string) {
	t.Helper()
	wantError(t, err, func(err error) bool { return strings.Contains(err.Error(), text) }, fmt.Sprintf("one that says %q", text))
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}

func find(t *testing.T, conditions []metav1.Condition, conditionType string) metav1.Condition {
	t.Helper()
	found := meta.FindStatusCondition(conditions, conditionType)
	if found == nil {
		t.Fatalf("no condition %s in %v", conditionType, conditions)
	}
	return *found
}

// in returns the same rig for use in a subtest.
func (r *rig) in(t *testing.T) *rig {
	sub := *r
	sub.t = t
	return &sub
}
