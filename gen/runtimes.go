package gen

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/statuskit/statuskit/gen/internal/emit"
	"github.com/statuskit/statuskit/internal/record"
)

// A runtime is a package that serves every kind, and that the flag of the same
// name adds to the output.
type runtime struct {
	name  string
	files func(out string, opts emit.Options) (map[string][]byte, error)
}

func (cfg Config) runtimes() []runtime {
	var wanted []runtime
	if cfg.Children {
		wanted = append(wanted, runtime{"children", childrenFiles})
	}
	if cfg.Quiet {
		wanted = append(wanted, runtime{"quiet", quietFiles})
	}
	return wanted
}

// addRuntimes adds to the files of the writers, and returns the flags to record.
func (cfg Config) addRuntimes(files map[string][]byte, out string, opts emit.Options) (flags []string, err error) {
	for _, r := range cfg.runtimes() {
		for name := range files {
			if path.Dir(name) == r.name {
				return nil, fmt.Errorf("-kinds names a package %s, which -%[1]s needs; choose another name", r.name)
			}
		}
		added, err := r.files(out, opts)
		if err != nil {
			return nil, fmt.Errorf("-%s: %w", r.name, err)
		}
		maps.Copy(files, added)
		flags = append(flags, "-"+r.name)
	}
	for _, flag := range record.Read(out).Flags {
		if !slices.Contains(flags, flag) {
			return nil, fmt.Errorf("%s:1: this directory holds the package that %s added; give that flag again, "+
				"or choose another -out (to drop that package, delete this file)", filepath.Join(out, record.File), flag)
		}
	}
	return flags, nil
}

func childrenFiles(_ string, opts emit.Options) (map[string][]byte, error) {
	return emit.Children(opts)
}

func quietFiles(out string, opts emit.Options) (map[string][]byte, error) {
	verbs, err := controllerRuntimeVerbs(out)
	if err != nil {
		return nil, err
	}
	return emit.Quiet(opts.ImportPath, verbs)
}
