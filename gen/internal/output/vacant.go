package output

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
)

const vacantNote = "// Your types have no use for what was in this file. You may delete it.\n"

// Vacate adds an empty file to files for each one in dir that its package has no
// more use for. "go generate ./..." lists its files before it runs anything, and
// fails if one has gone by the time it gets there.
func Vacate(dir string, files map[string][]byte) {
	keepEmpty(dir, files, func(string) bool { return true })
}

// AllowVacant is Vacate for the files that are empty already.
func AllowVacant(dir string, files map[string][]byte) {
	keepEmpty(dir, files, func(path string) bool {
		content, err := os.ReadFile(path)
		return err == nil && bytes.HasSuffix(normalize(content), []byte(vacantNote))
	})
}

func keepEmpty(dir string, files map[string][]byte, keep func(path string) bool) {
	packages := map[string]string{} // by folder
	for name := range files {
		packages[filepath.Join(dir, filepath.FromSlash(path.Dir(name)))] = path.Dir(name)
	}
	for _, old := range ownFiles(dir) {
		pkg, inUse := packages[filepath.Dir(old)]
		if name := path.Join(pkg, filepath.Base(old)); inUse && files[name] == nil && path.Ext(name) == ".go" && keep(old) {
			files[name] = []byte("//go:build go1.24\n\npackage " + path.Base(pkg) + "\n\n" + vacantNote)
		}
	}
}
