// Statusvet reports faults in the way a Kubernetes operator reads, updates and
// reports on its objects.
//
//	statusvet ./...
//	go vet -vettool=$(which statusvet) ./...
//
// Run "statusvet help" for the rules and the flags.
package main

import "github.com/statuskit/statuskit/cmd/statusvet/internal/cli"

func main() {
	cli.Main()
}
