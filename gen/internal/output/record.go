package output

import (
	"os"
	"path/filepath"
	"strings"
)

// RecordFile is the file that says which packages and flags the output is for.
const RecordFile = "internal/statusgen.go"

const (
	packagePrefix = "//\t"
	flagsPrefix   = "// Flags that added packages:"
)

// Record returns the content of RecordFile. flags are those, such as -quiet,
// that add a package of their own.
func Record(packages, flags []string) []byte {
	text := "// Package internal holds what the packages next to it share.\n"
	if len(packages) > 0 {
		text = "// Package internal holds what the status writers next to it share. They were\n" +
			"// generated from these packages:\n//\n" + packagePrefix + strings.Join(packages, "\n"+packagePrefix) + "\n"
	}
	if len(flags) > 0 {
		text += "//\n" + flagsPrefix + " " + strings.Join(flags, " ") + ".\n"
	}
	return []byte(text + "package internal\n")
}

// Recorded returns the packages that the output in dir is for, if there is any.
func Recorded(dir string) []string {
	return recorded(dir, packagePrefix)
}

// RecordedFlags returns the flags that added packages to the output in dir.
func RecordedFlags(dir string) []string {
	return strings.Fields(strings.TrimSuffix(strings.Join(recorded(dir, flagsPrefix), " "), "."))
}

// recorded returns the rest of each line that starts with prefix.
func recorded(dir, prefix string) []string {
	content, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(RecordFile)))
	if err != nil || !generated(content) {
		return nil // Compare reports a file that is in the way
	}
	_, record, _ := strings.Cut(string(content), header)
	var found []string
	for line := range strings.Lines(record) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			found = append(found, strings.TrimSpace(rest))
		}
	}
	return found
}
