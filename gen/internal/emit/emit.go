// Package emit turns the model into Go files.
package emit

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// Options is what the output depends on, apart from the kinds.
type Options struct {
	ImportPath        string // of the output directory
	ControllerRuntime bool   // emit Apply
	ClientGo          bool   // emit ApplyTyped
}

// Files returns the output, with no headers, by slash-separated path.
func Files(kinds []*model.Kind, opts Options) (map[string][]byte, error) {
	files := map[string][]byte{}
	errs := []error{copyTemplate(files, "internal/engine", opts.ImportPath)}
	if opts.ControllerRuntime {
		errs = append(errs, copyTemplate(files, "internal/ctrlclient", opts.ImportPath))
	}
	for _, kind := range kinds {
		p := &pkg{Kind: kind, Options: opts, files: files, declared: map[string]declaration{}}
		errs = append(errs, p.emit())
	}
	return files, errors.Join(errs...)
}

// pkg emits the package of one kind.
type pkg struct {
	*model.Kind
	Options
	files    map[string][]byte
	declared map[string]declaration
	errs     []error
}

func (p *pkg) emit() error {
	// What markers name comes last, so that a collision is reported at the marker.
	p.file("writer.go", (*file).writer)
	p.file("kind.go", (*file).kind)
	p.file("parts.go", (*file).parts)
	p.file("applyconfiguration.go", (*file).applyConfiguration)
	p.file("conditions.go", (*file).conditions)
	p.file("times.go", (*file).times)
	p.file("declared.go", (*file).declaredConditions)
	// A name that is added to the API must not break a marker that has it already.
	p.file("options.go", (*file).laterOptions)
	return errors.Join(p.errs...)
}

// file emits a file, unless write has nothing to put in it.
func (p *pkg) file(name string, write func(*file)) {
	f := newFile(p)
	before := len(p.declared)
	write(f)
	if len(p.declared) == before || len(p.errs) > 0 {
		return
	}
	// The constraint lifts the language version in a module with an older go line.
	out := bytes.NewBufferString("//go:build go1.24\n\n")
	if err := f.Render(out); err != nil {
		p.errs = append(p.errs, fmt.Errorf("emitting %s/%s: %w", p.Package, name, err))
	}
	p.files[p.Package+"/"+name] = out.Bytes()
}
