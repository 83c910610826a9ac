//go:build go1.24

// Package version compares the resourceVersions of one resource.
package version

import "strings"

// Ordered reports whether v is a decimal number, as every version from etcd is.
// An aggregated server may use any text.
func Ordered(v string) bool {
	return v != "" && v[0] != '0' && !strings.ContainsFunc(v, func(r rune) bool { return r < '0' || r > '9' })
}

// Older reports whether a is known to come before b. So false does not mean
// that a is current, unless both are Ordered.
func Older(a, b string) bool {
	return (len(a) < len(b) || len(a) == len(b) && a < b) && Ordered(a) && Ordered(b)
}

// AtLeast reports whether a is known to be b, or to come after it.
func AtLeast(a, b string) bool {
	return a == b || Older(b, a)
}
