//go:build go1.24

// Package applybody prepares JSON for a server-side apply, whose body the server reads as YAML.
package applybody

import (
	"fmt"
	"unicode/utf8"
)

// Escape escapes what JSON allows in a string and the server's YAML parser
// refuses or alters.
func Escape(data []byte) []byte {
	escaped := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if 0x7f <= r && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
