// Package client holds the Gadget clientset, listers and informers, all made by k8s.io/code-generator.
package client

//go:generate go tool client-gen --clientset-name clientset --input-base github.com/statuskit/statuskit/examples --input gadget/apis/gadgets/v1 --fake-clientset=false --output-dir . --output-pkg github.com/statuskit/statuskit/examples/gadget/client
//go:generate go tool lister-gen --output-dir listers --output-pkg github.com/statuskit/statuskit/examples/gadget/client/listers ../apis/gadgets/v1
//go:generate go tool informer-gen --single-directory --output-dir informers --output-pkg github.com/statuskit/statuskit/examples/gadget/client/informers --versioned-clientset-package github.com/statuskit/statuskit/examples/gadget/client/clientset --listers-package github.com/statuskit/statuskit/examples/gadget/client/listers ../apis/gadgets/v1
