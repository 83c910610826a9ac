// This is golangci-lint with the statusvet plugin of this checkout: what
// "golangci-lint custom" builds, without the clone from GitHub.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/statuskit/statuskit/analyzers/golangci"
)

func main() {
	// golangci-lint keys its cache on the version. A fixed one keeps "make lint"
	// warm; to try a changed rule, point GOLANGCI_LINT_CACHE at an empty directory.
	info := commands.BuildInfo{Version: "2.15.0", GoVersion: runtime.Version()}
	if err := commands.Execute(info); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
