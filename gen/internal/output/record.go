package output

import (
	"os"
	"path/filepath"
	"strings"
)

// RecordFile is the file that says which packages the output is for.
const RecordFile = "internal/statusgen.go"

const recordIndent = "//\t"

// Record returns the content of RecordFile.
func Record(packages []string) []byte {
	return []byte(`// Package internal holds what the status writers next to it share. They were
// generated from these packages:
//
` + recordIndent + strings.Join(packages, "\n"+recordIndent) + `
package internal
`)
}

// Recorded returns the packages that the output in dir is for, if there is any.
func Recorded(dir string) []string {
	content, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(RecordFile)))
	if err != nil || !generated(content) {
		return nil // Compare reports a file that is in the way
	}
	_, record, _ := strings.Cut(string(content), header)
	var packages []string
	for line := range strings.Lines(record) {
		if path, ok := strings.CutPrefix(line, recordIndent); ok {
			packages = append(packages, strings.TrimSpace(path))
		}
	}
	return packages
}
