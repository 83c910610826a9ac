package migrate

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/record"
)

// addGenerateLine makes go generate repeat the command that made a package, unless the module runs statusgen already.
func (m *module) addGenerateLine(fix *edit.Fix, generated *load.Package) {
	if generated.Module == nil || !generated.Root {
		return
	}
	for _, c := range m.codes {
		for comment := range c.comments {
			if strings.HasPrefix(comment.Text, "//go:generate ") && strings.Contains(comment.Text, "statusgen") {
				return
			}
		}
	}
	if makefile, _ := os.ReadFile(filepath.Join(generated.Module.Dir, "Makefile")); bytes.Contains(makefile, []byte("statusgen")) {
		return
	}
	out := filepath.Dir(generated.Dir)
	command, file := record.Read(out).Command, filepath.Join(out, "generate.go")
	name := "status"
	if i := slices.IndexFunc(m.packages, func(p *load.Package) bool { return p.Dir == out }); i >= 0 {
		name = m.packages[i].Name
	}
	if _, err := os.Lstat(file); err == nil || command == "" {
		fix.Left = append(fix.Left, "Put the statusgen command in a //go:generate line.")
		return
	}
	fix.Edits = append(fix.Edits, edit.Edit{File: file, Text: "package " + name + "\n\n//go:generate " + command + "\n"})
}
