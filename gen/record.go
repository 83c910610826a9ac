package gen

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/load"
	"github.com/statuskit/statuskit/internal/record"
)

func kindsRecord(loaded *load.Result) record.Record {
	r := record.Record{Kinds: map[string]string{}}
	for _, kind := range loaded.Kinds {
		r.Packages = append(r.Packages, kind.Type.Pkg().Path())
		r.Kinds[kind.Package] = load.KindID(kind)
	}
	slices.Sort(r.Packages)
	r.Packages = slices.Compact(r.Packages)
	return r
}

// checkKeeps fails if a run looks like a second command for one directory, whose
// output would take the place of the first's.
func checkKeeps(out string, source load.Config, loaded *load.Result) error {
	file := filepath.Join(out, record.File)
	for _, path := range source.Earlier.Packages {
		if !slices.Contains(loaded.Packages, path) && source.Exists(path) {
			return fmt.Errorf("%s:1: this directory holds the writers for %s; list all packages together in one command, "+
				"or choose another -out (to drop that package, delete this file)", file, path)
		}
	}
	now := kindsRecord(loaded).Kinds
	for _, name := range slices.Sorted(maps.Keys(source.Earlier.Kinds)) {
		kind := source.Earlier.Kinds[name]
		if len(source.Kinds) > 0 && now[name] == "" && slices.Contains(loaded.Passed, kind) {
			return fmt.Errorf("%s:1: this directory holds %s, the writer for %s; list all kinds together in one -kinds, "+
				"or choose another -out (to drop that writer, delete this file)", file, name, kind)
		}
	}
	return nil
}

// command returns a //go:generate command that does from out what cfg does. It
// is the same however the paths were spelt.
func (cfg Config) command(out string, r record.Record) string {
	words := []string{"statusgen", "-out", "."}
	flag := func(name string, values ...string) {
		if list := strings.Join(values, ","); list != "" {
			words = append(words, name, list)
		}
	}
	fromOut := func(path string) string {
		relative, err := filepath.Rel(out, cfg.abs(path))
		if err != nil {
			return filepath.ToSlash(path)
		}
		if filepath.IsLocal(relative) {
			relative = "./" + relative
		}
		return filepath.ToSlash(relative)
	}
	flag("-kinds", slices.Sorted(slices.Values(cfg.Kinds))...)
	flag("-client", cfg.Client)
	flag("-tags", cfg.Tags...)
	if cfg.HeaderFile != "" {
		flag("-header-file", fromOut(cfg.HeaderFile))
	}
	patterns := slices.Clone(cfg.ApplyConfigurations)
	for i, pattern := range patterns {
		if strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern) {
			patterns[i] = fromOut(pattern)
		}
	}
	flag("-apply-configurations", patterns...)
	words = slices.Concat(words, r.Flags, r.Packages)
	for i, word := range words {
		if quoted := strconv.Quote(word); strings.Contains(word, " ") || quoted != `"`+word+`"` {
			word = quoted
		}
		words[i] = strings.ReplaceAll(word, "$", "${DOLLAR}")
	}
	return strings.Join(words, " ")
}
