// Package templates holds the part of statusgen's output that does not depend
// on the user's types. It is ordinary Go, compiled and tested here, and copied
// out with only a header added.
package templates

import "embed"

// FS holds the packages under internal, at the paths that they get in the output.
//
//go:embed internal/engine/*.go internal/ctrlclient/*.go
var FS embed.FS
