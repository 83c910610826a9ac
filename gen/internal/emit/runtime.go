package emit

import (
	"bytes"
	"io/fs"
	"regexp"
	"strings"

	"github.com/statuskit/statuskit/templates"
)

const templatesPath = "github.com/statuskit/statuskit/templates"

var templateImport = regexp.MustCompile(`"` + regexp.QuoteMeta(templatesPath) + `/([^"]+)"`)

// copyTemplate adds a package of templates to files, with those that it imports.
func copyTemplate(files map[string][]byte, dir, importPath string) error {
	names, err := fs.Glob(templates.FS, dir+"/*.go")
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || files[name] != nil {
			continue
		}
		source, err := fs.ReadFile(templates.FS, name)
		if err != nil {
			return err
		}
		files[name] = bytes.ReplaceAll(source, []byte(`"`+templatesPath+`/`), []byte(`"`+importPath+`/`))
		for _, match := range templateImport.FindAllSubmatch(source, -1) {
			if err := copyTemplate(files, string(match[1]), importPath); err != nil {
				return err
			}
		}
	}
	return nil
}
