package output

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
)

const vacant = `//go:build go1.24

package %s

// Your types have no use for what was in this file. You may delete it.
`

// KeepVacant adds an empty file to files for each one in dir that a shared package
// has no more use for. "go generate ./..." lists its files before it runs anything,
// and fails if one has gone by the time it gets there.
func KeepVacant(dir string, files map[string][]byte) {
	for _, old := range ownFiles(dir) {
		pkg := "internal/" + filepath.Base(filepath.Dir(old))
		name := path.Join(pkg, filepath.Base(old))
		inUse := slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return path.Dir(name) == pkg })
		if inUse && files[name] == nil && path.Ext(name) == ".go" && old == filepath.Join(dir, filepath.FromSlash(name)) {
			files[name] = fmt.Appendf(nil, vacant, path.Base(pkg))
		}
	}
}
