// Widget runs the Widget operator against the cluster of the current kubeconfig.
package main

import (
	"flag"
	"log"

	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/examples/widget/faulty"
	"github.com/statuskit/statuskit/examples/widget/fixed"
	"github.com/statuskit/statuskit/examples/widget/status/quiet"
)

//go:generate statusgen -out ./status -quiet

func main() {
	useFaulty := flag.Bool("faulty", false, "run the faulty controller instead of the fixed one")
	useQuiet := flag.Bool("quiet", false, "run it on the quiet client")
	flag.Parse()
	setup := fixed.Setup
	if *useFaulty {
		setup = faulty.Setup
	}
	options := ctrl.Options{Metrics: metricsserver.Options{BindAddress: "0"}}
	if *useQuiet {
		options.NewClient = quiet.NewClient
	}
	if err := run(setup, options); err != nil {
		log.Fatal(err)
	}
}

func run(setup func(ctrl.Manager) error, options ctrl.Options) error {
	ctrl.SetLogger(klog.Background())
	if err := v1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err != nil {
		return err
	}
	if err := setup(mgr); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
