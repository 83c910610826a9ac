// Package operatortest runs a controller-runtime operator against the tests'
// API server and observes it from outside.
package operatortest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/statuskit/statuskit/test/apiserver"
)

// Operator is a running manager.
type Operator struct {
	Traffic *apiserver.Traffic
	Stop    func() // returns once the manager has stopped

	passes atomic.Int64
	mu     sync.Mutex
	errs   []error
}

// Start runs the controllers that setup adds to a manager, in one namespace,
// until Stop or the end of the test. The cache resyncs every second, so an idle
// controller still makes passes. changes apply to the manager's options.
func Start(t *testing.T, namespace string, addToScheme func(*runtime.Scheme) error, setup func(ctrl.Manager) error, changes ...func(*ctrl.Options)) *Operator {
	t.Helper()
	restConfig := apiserver.Config()
	operator := &Operator{Traffic: apiserver.Record(restConfig)}
	options := ctrl.Options{
		Scheme:     newScheme(t, addToScheme),
		Logger:     logr.New(observer{operator}),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
		Cache:      cache.Options{SyncPeriod: new(time.Second), DefaultNamespaces: map[string]cache.Config{namespace: {}}},
	}
	for _, change := range changes {
		change(&options)
	}
	mgr, err := ctrl.NewManager(restConfig, options)
	apiserver.Must(t, err)
	apiserver.Must(t, setup(mgr))

	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	operator.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			t.Errorf("manager: %v", err)
		}
	})
	t.Cleanup(operator.Stop)
	return operator
}

// Client returns a client that reads from the server, not from a cache.
func Client(t *testing.T, addToScheme func(*runtime.Scheme) error) client.Client {
	t.Helper()
	c, err := client.New(apiserver.Config(), client.Options{Scheme: newScheme(t, addToScheme)})
	apiserver.Must(t, err)
	return c
}

func newScheme(t *testing.T, addToScheme func(*runtime.Scheme) error) *runtime.Scheme {
	scheme := runtime.NewScheme()
	apiserver.Must(t, clientgoscheme.AddToScheme(scheme))
	apiserver.Must(t, addToScheme(scheme))
	return scheme
}

// AwaitPasses returns once n more reconciles have begun.
func (o *Operator) AwaitPasses(t *testing.T, n int64) {
	t.Helper()
	target := o.passes.Load() + n
	apiserver.Eventually(t, func() error {
		if left := target - o.passes.Load(); left > 0 {
			return fmt.Errorf("%d of %d passes did not come", left, n)
		}
		return nil
	})
}

// Errors returns what Reconcile has returned so far, other than nil.
func (o *Operator) Errors() []error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.errs)
}

// observer learns of passes and errors from controller-runtime's log, which
// needs no help from the controller under test.
type observer struct{ *Operator }

func (observer) Init(logr.RuntimeInfo)            {}
func (observer) Enabled(int) bool                 { return true }
func (o observer) WithName(string) logr.LogSink   { return o }
func (o observer) WithValues(...any) logr.LogSink { return o }

func (o observer) Info(_ int, message string, _ ...any) {
	if message == "Reconciling" {
		o.passes.Add(1)
	}
}

func (o observer) Error(err error, message string, _ ...any) {
	if message == "Reconciler error" {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.errs = append(o.errs, err)
	}
}
