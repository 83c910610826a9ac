// Package templates holds the part of statusgen's output that does not depend
// on the user's types. It is ordinary Go, compiled and tested here, and copied
// out with a header and the output's import paths.
package templates

import "embed"

// FS holds the packages, at the paths that they get in the output.
//
//go:embed internal/*/*.go quiet/*.go children/*.go
var FS embed.FS
