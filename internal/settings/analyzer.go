package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Analyzer yields the *Settings of a package's module.
var Analyzer = &analysis.Analyzer{
	Name:       "statussettings",
	Doc:        "read " + FileName,
	ResultType: reflect.TypeFor[*Settings](),
	Run: func(pass *analysis.Pass) (any, error) {
		if len(pass.Files) == 0 {
			return &Settings{}, nil
		}
		// A line directive leads from the output of cgo back to the package.
		return Of(pass.Module, filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename), nil)
	},
}

// Of is For, except that a dependency has no settings.
func Of(module *analysis.Module, dir string, overlay map[string][]byte) (*Settings, error) {
	if IsDependency(module) {
		return &Settings{}, nil
	}
	return For(dir, overlay)
}

// IsDependency reports whether a module is the standard library or one that go.mod requires.
func IsDependency(module *analysis.Module) bool {
	return module == nil || module.Path == "" || module.Version != ""
}

// OfMainModules returns the settings of the working directory's module, or of those of its workspace.
func OfMainModules() ([]*Settings, error) {
	// This fails outside module mode, where there are no settings.
	dirs, _ := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	var all []*Settings
	for dir := range strings.Lines(string(dirs)) {
		if dir = strings.TrimSpace(dir); dir == "" {
			continue
		}
		s, err := For(dir, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// CacheKey returns a word that changes with the program and with any of the
// settings, for a driver whose cache knows of neither. It is empty if both are.
func CacheKey(program []byte, all []*Settings) string {
	hash, size := sha256.New(), len(program)
	hash.Write(program)
	for _, s := range all {
		hash.Write(append([]byte{0}, s.Text...))
		size += len(s.Text)
	}
	if size == 0 {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}
