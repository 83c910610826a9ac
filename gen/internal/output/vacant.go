package output

import (
	"fmt"
	"path"
	"path/filepath"
)

const vacant = `//go:build go1.24

package %s

// Your types have no use for what was in this file. You may delete it.
`

// KeepVacant adds an empty file to files for each one in dir that its package has
// no more use for. "go generate ./..." lists its files before it runs anything,
// and fails if one has gone by the time it gets there.
func KeepVacant(dir string, files map[string][]byte) {
	packages := map[string]string{} // by folder
	for name := range files {
		packages[filepath.Join(dir, filepath.FromSlash(path.Dir(name)))] = path.Dir(name)
	}
	for _, old := range ownFiles(dir) {
		pkg, inUse := packages[filepath.Dir(old)]
		if name := path.Join(pkg, filepath.Base(old)); inUse && files[name] == nil && path.Ext(name) == ".go" {
			files[name] = fmt.Appendf(nil, vacant, path.Base(pkg))
		}
	}
}
