// Package edit changes Go files: all of a fix or none of it.
package edit

// An Edit replaces the bytes from Start up to End of a file.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// A Fix is a set of edits, in any number of files, that only work together.
type Fix struct {
	Message string
	Edits   []Edit
}
