// Stack runs the Stack operator against the cluster of the current kubeconfig.
package main

import (
	"flag"
	"log"
	"time"

	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
	"github.com/statuskit/statuskit/examples/stack/controller"
)

func main() {
	metrics := flag.String("metrics", "127.0.0.1:8080", "serve Prometheus metrics at this `address`, or not at all if it is 0")
	flag.Parse()
	if err := run(*metrics); err != nil {
		log.Fatal(err)
	}
}

func run(metricsAddress string) error {
	ctrl.SetLogger(klog.Background())
	if err := v1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: metricsserver.Options{BindAddress: metricsAddress}})
	if err != nil {
		return err
	}
	if err := controller.Setup(mgr, time.Now); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
