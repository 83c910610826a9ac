// Package output keeps a directory in step with generated files, and leaves all
// other files in it alone.
package output

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/templates"
)

// tempPrefix starts the name of a file that is being written. Go ignores such files.
const tempPrefix = ".statusgen-tmp-"

// Changes is what it takes to bring a directory up to date. Paths are absolute.
type Changes struct {
	Write  map[string][]byte
	Remove []string
}

// Compare works out the changes that give dir the files, which it takes by
// slash-separated path. It fails if someone else's file is in the way.
func Compare(dir string, files map[string][]byte) (*Changes, error) {
	c := &Changes{Write: map[string][]byte{}}
	wanted := map[string]bool{}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		wanted[path] = true
		switch old, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			c.Write[path] = files[name]
		case err != nil:
			errs = append(errs, err)
		case !generated(old):
			errs = append(errs, fmt.Errorf("%s:1: statusgen did not generate this file and will not overwrite it; move it, or choose another -out", path))
		case !bytes.Equal(normalize(old), files[name]):
			c.Write[path] = files[name]
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	for _, path := range ownFiles(dir) {
		if !wanted[path] {
			c.Remove = append(c.Remove, path)
		}
	}
	return c, nil
}

// ownFiles finds what statusgen has left in dir. It looks no deeper than it
// writes, since a subdirectory may be the output of another command.
func ownFiles(dir string) []string {
	var folders []string
	shared, _ := fs.Glob(templates.FS, "internal/*") // the pattern is valid
	for _, name := range shared {
		folders = append(folders, filepath.Join(dir, filepath.FromSlash(name)))
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds nothing to remove
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	var own []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if strings.HasPrefix(entry.Name(), tempPrefix) {
				own = append(own, path)
			} else if entry.Type().IsRegular() && filepath.Ext(path) == ".go" {
				if content, err := os.ReadFile(path); err == nil && generated(content) {
					own = append(own, path)
				}
			}
		}
	}
	return own
}

// Apply makes the changes. It writes every file in full under another name
// before it renames any, so that neither a full disk nor a signal leaves one half written.
func (c *Changes) Apply() error {
	temps := map[string]string{}
	defer func() {
		for _, temp := range temps {
			_ = os.Remove(temp) // the next run removes what this one cannot
		}
	}()
	for path, content := range c.Write {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		temps[path] = filepath.Join(filepath.Dir(path), tempPrefix+rand.Text())
		if err := os.WriteFile(temps[path], content, 0o666); err != nil {
			return err
		}
	}
	for path, temp := range temps {
		if err := os.Rename(temp, path); err != nil {
			return err
		}
		delete(temps, path)
	}
	for _, path := range c.Remove {
		if err := os.Remove(path); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(path)) // succeeds once the folder is empty
	}
	return nil
}
