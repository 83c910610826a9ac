package e2e

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/examples/gadget/apis/gadgets/v1"
	"github.com/statuskit/statuskit/examples/gadget/client/clientset"
	"github.com/statuskit/statuskit/examples/gadget/controller"
	"github.com/statuskit/statuskit/examples/internal/operatortest"
	"github.com/statuskit/statuskit/test/apiserver"
)

func TestGadgetOperatorWritesOncePerChange(t *testing.T) {
	namespace, user := apiserver.Namespace(t), operatortest.Client(t, v1.AddToScheme)
	config := apiserver.Config()
	traffic := apiserver.Record(config)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error, 1)
	go func() {
		stopped <- controller.Run(ctx, kubernetes.NewForConfigOrDie(config), clientset.NewForConfigOrDie(config), namespace)
	}()

	gadget := &v1.Gadget{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "gadget"}, Spec: v1.GadgetSpec{ConfigMaps: []string{"a", "b"}}}
	configMap := func(name string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	}
	awaitMissing := func(missing ...string) {
		t.Helper()
		apiserver.Eventually(t, func() error {
			apiserver.Must(t, user.Get(ctx, client.ObjectKeyFromObject(gadget), gadget))
			if !slices.Equal(gadget.Status.Missing, missing) || meta.IsStatusConditionTrue(gadget.Status.Conditions, "Ready") != (missing == nil) {
				return fmt.Errorf("the status is %+v, want %v missing", gadget.Status, missing)
			}
			return nil
		})
	}
	apiserver.Must(t, user.Create(ctx, gadget))
	awaitMissing("a", "b")
	for _, name := range []string{"unrelated", "also-unrelated", "a"} {
		apiserver.Must(t, user.Create(ctx, configMap(name)))
	}
	awaitMissing("b")
	apiserver.Must(t, user.Create(ctx, configMap("b")))
	awaitMissing()
	apiserver.Must(t, user.Delete(ctx, configMap("a")))
	awaitMissing("a")

	stop()
	apiserver.Must(t, <-stopped)
	sent := slices.DeleteFunc(traffic.Take(), func(r apiserver.Request) bool { return !strings.Contains(r.Path, "/gadgets/gadget") })
	if len(sent) != 4 {
		t.Errorf("four changes took the requests %v", sent)
	}
}

func TestGadgetOperatorDoesNotImportControllerRuntime(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", "../gadget/...").Output()
	apiserver.Must(t, err)
	if !strings.Contains(string(imports), "gadgetstatus") || strings.Contains(string(imports), "controller-runtime") {
		t.Errorf("it imports:\n%s", imports)
	}
}
