// Statusgen generates typed status writers for Kubernetes API types, a writer
// of child objects, and a quiet client for controller-runtime.
//
// Run statusgen -help for its usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/gen"
)

const usage = `statusgen generates a status writer for each kind in your API packages.

Usage:

	statusgen -out DIR [flags] PACKAGES
	statusgen -out DIR -children [flags] [PACKAGES]
	statusgen -out DIR -quiet [flags] [PACKAGES]

PACKAGES are directories or import paths, and may end in /... . Each kind marked
+kubebuilder:subresource:status or +genclient gets a package in DIR, such as
DIR/widgetstatus. Put this line in your controller's package and run go generate:

	//go:generate statusgen -out ./status ../api/v1

Then, in the reconciler:

	status := widgetstatus.NewWriter("widget-controller") // once
	status.Begin(widget)                                  // after reading it
	err := status.Apply(ctx, client, widget)              // after changing its status

With -children, DIR/children gets a writer for child objects of every kind. It
sends nothing while a child is as wanted, and leaves others' fields alone:

	w := children.NewWriter("widget-controller") // once
	result, err := w.Apply(ctx, client, widget, deployment)

With -quiet, DIR/quiet gets a wrapper for controller-runtime's client. It ends
status conflicts and idle writes for every kind, with no call site changed:

	mgr, err := ctrl.NewManager(config, ctrl.Options{NewClient: quiet.NewClient})

The exit code is 0 on success, 1 after an error or a failed -check, and 2 for a
bad command line.

Flags:

`

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	var cfg gen.Config
	flags := flag.NewFlagSet("statusgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&cfg.Out, "out", "", "the `directory` for the generated packages (required)")
	flags.Func("kinds", "generate only this comma-separated `list` of kinds: Widget, v2.Widget or\nv2.Widget=widgetv2status", appendTo(&cfg.Kinds))
	flags.Func("client", "the `library` to write through: controller-runtime, client-go or both\n(default: both if go.mod directly requires controller-runtime v0.14 or later,\nelse client-go)", func(value string) error {
		if cfg.Client = value; !slices.Contains([]string{"controller-runtime", "client-go", "both"}, value) {
			return errors.New("want controller-runtime, client-go or both")
		}
		return nil
	})
	flags.Func("tags", "a comma-separated `list` of build tags", appendTo(&cfg.Tags))
	flags.StringVar(&cfg.HeaderFile, "header-file", "", "a `file` with the licence to put at the top of the output")
	flags.Func("apply-configurations", "also emit a conversion to the apply configurations in these comma-separated\n`packages`", appendTo(&cfg.ApplyConfigurations))
	flags.BoolVar(&cfg.Children, "children", false, "also emit the child writer, which needs no packages")
	flags.BoolVar(&cfg.Quiet, "quiet", false, "also emit the quiet client, which needs no packages")
	flags.BoolVar(&cfg.Check, "check", false, "write nothing, and fail if the output is out of date")
	showVersion := flags.Bool("version", false, "print the version")

	// Flags may come after packages.
	err := flags.Parse(args)
	for err == nil && flags.NArg() > 0 {
		cfg.Packages = append(cfg.Packages, flags.Arg(0))
		err = flags.Parse(flags.Args()[1:])
	}
	say := func(w io.Writer, text string) { _, _ = io.WriteString(w, text) }
	switch {
	case errors.Is(err, flag.ErrHelp):
		say(stdout, usage)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return 0
	case err == nil && *showVersion:
		say(stdout, "statusgen "+version()+"\n")
		return 0
	case err == nil && (cfg.Out == "" || len(cfg.Packages) == 0 && !cfg.Quiet && !cfg.Children):
		err = errors.New("-out and at least one package are required, or -children or -quiet in place of packages")
	}
	if err != nil {
		say(stderr, fmt.Sprintf("statusgen: %v\nusage: statusgen -out DIR [flags] PACKAGES; see statusgen -help\n", err))
		return 2
	}
	if err := gen.Run(cfg); err != nil {
		say(stderr, err.Error()+"\n")
		return 1
	}
	return 0
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				*list = append(*list, item)
			}
		}
		return nil
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
