// Package apiserver starts a real kube-apiserver for tests. Its own tests show
// the behaviour of the server that the rules and the generated writer rely on.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// patience is generous because it is only ever used up by a failing test.
const patience = 3 * time.Minute

// env is the server of this test binary.
var env = newEnvironment()

func newEnvironment() *envtest.Environment {
	return &envtest.Environment{
		UseExistingCluster:       new(false), // whatever USE_EXISTING_CLUSTER says
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
	}
}

// Main is the body of a TestMain. It starts a server on loopback with the CRDs
// found at crdPaths, runs the tests and stops the server.
func Main(m *testing.M, crdPaths ...string) {
	if err := serve(m, crdPaths); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(m *testing.M, crdPaths []string) error {
	log.SetLogger(logr.Discard())
	assets, err := findAssets()
	if err != nil {
		return err
	}
	// envtest prefers this variable to its BinaryAssetsDirectory.
	if err := os.Setenv("KUBEBUILDER_ASSETS", assets); err != nil {
		return err
	}
	env.CRDDirectoryPaths = crdPaths
	if _, err := env.Start(); err != nil {
		return errors.Join(fmt.Errorf("starting the API server: %w", err), env.Stop())
	}
	m.Run() // the testing package exits with this result
	return env.Stop()
}

func findAssets() (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		return dir, nil
	}
	_, thisFile, _, _ := runtime.Caller(0)
	finder := exec.Command(filepath.Join(filepath.Dir(thisFile), "..", "..", ".ci", "envtest-assets"))
	finder.Stderr = os.Stderr
	dir, err := finder.Output()
	if err != nil {
		return "", fmt.Errorf("finding kube-apiserver and etcd: %w", err)
	}
	return strings.TrimSpace(string(dir)), nil
}

// Config returns a new administrator's configuration, with no rate limit.
func Config() *rest.Config {
	config := rest.CopyConfig(env.Config)
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	return config
}

// Namespace creates a namespace for one test and returns its name.
func Namespace(t testing.TB) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	created, err := kubernetes.NewForConfigOrDie(Config()).CoreV1().Namespaces().Create(t.Context(), namespace, metav1.CreateOptions{})
	Must(t, err)
	return created.Name
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually polls until check returns nil, and ends the test with its last
// error if it never does.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 25*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	if err != nil {
		t.Fatalf("gave up waiting: %v", last)
	}
}
