// Package library holds what the analyzers know about Kubernetes libraries:
// which call reads, writes, copies or compares. It is tables and look-ups,
// with no flow analysis.
package library

import (
	"strings"

	"golang.org/x/tools/go/analysis"
)

// described lists the libraries whose source is never analysed, because the
// tables describe them or because no object of an operator passes through them.
var described = []string{
	"helm.sh/helm",
	"k8s.io/api",
	"k8s.io/apiextensions-apiserver",
	"k8s.io/apimachinery",
	"k8s.io/apiserver",
	"k8s.io/cli-runtime",
	"k8s.io/client-go",
	"k8s.io/component-base",
	"k8s.io/kube-aggregator",
	"k8s.io/kubectl",
	"sigs.k8s.io/controller-runtime",
}

// Kubernetes reports whether a package is one of the libraries through which
// code gets at Kubernetes objects. General utilities such as sets are not.
func Kubernetes(path string) bool {
	return Described(path) && !strings.HasPrefix(Unvendored(path), "k8s.io/apimachinery/pkg/util/")
}

// Described reports whether the tables stand in for the source of a package.
func Described(path string) bool {
	path = Unvendored(path)
	for _, prefix := range described {
		if rest, ok := strings.CutPrefix(path, prefix); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// IsOwn reports whether a package is in a module that the user is working on, which has no version.
// Its general helpers are analysed too.
func IsOwn(path string, module *analysis.Module) bool {
	return module != nil && module.Path != "" && module.Version == "" && strings.HasPrefix(path+"/", module.Path+"/") && !Described(path)
}

// Unvendored strips the prefix that a vendored package has in GOPATH mode.
func Unvendored(path string) string {
	const vendor = "/vendor/"
	if i := strings.LastIndex(path, vendor); i >= 0 {
		return path[i+len(vendor):]
	}
	return path
}
