// Package names has nothing to do with Kubernetes, and so is not analysed.
package names

type Name string

const Loaded Name = "Loaded"

func (n Name) String() string { return string(n) }
