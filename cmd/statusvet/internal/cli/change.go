package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/output"
)

// One change can overlap or uncover another, so changing goes in rounds. Real
// code needs two or three; the limit only stops fixes that undo each other.
const maxRounds = 20

// A changer applies the fixes of findings in memory, and analyses the outcome
// before it accepts them.
type changer struct {
	*command
	result   *analyze.Result // of the code with the changes
	changes  edit.Changes
	applied  int               // findings
	left     []string          // what the fixes leave for a person
	refusals map[string]string // by file, why it is left alone from now on
}

// change carries out -fix or -suppress on the findings of first.
func (c *command) change(first *analyze.Result) (exitCode, error) {
	ch := &changer{command: c, result: first, refusals: map[string]string{}}
	for round := 0; len(ch.fixes()) > 0; round++ {
		if round == maxRounds {
			return exitFailed, fmt.Errorf("changed nothing, because %d rounds of changes did not settle", maxRounds)
		}
		if err := ch.round(); err != nil {
			return exitFailed, err
		}
	}

	code, err := ch.finish(first)
	if len(ch.left) > 0 && err == nil {
		fmt.Fprintf(os.Stderr, "statusvet: left for you to do:\n  - %s\n", strings.Join(ch.left, "\n  - "))
	}
	for _, file := range slices.Sorted(maps.Keys(ch.refusals)) {
		err = errors.Join(err, fmt.Errorf("did not apply the fixes for %s: %s", output.Relative(c.dir, file), ch.refusals[file]))
	}
	return code, err
}

func (ch *changer) finish(first *analyze.Result) (exitCode, error) {
	if ch.diff {
		label := func(file string) string { return filepath.ToSlash(output.Relative(ch.dir, file)) }
		if _, err := os.Stdout.Write(ch.changes.Diff(label)); err != nil {
			return exitFailed, err
		}
		return ch.conclude(first)
	}
	if err := ch.changes.Write(); err != nil {
		return exitFailed, err
	}
	if files := len(ch.changes.Files()); files > 0 && ch.applied == 0 {
		fmt.Fprintf(os.Stderr, "statusvet: changed %s\n", output.Count(files, "file"))
	} else if files > 0 {
		verb := "fixed"
		if ch.suppress {
			verb = "suppressed"
		}
		fmt.Fprintf(os.Stderr, "statusvet: %s %s in %s\n", verb, output.Count(ch.applied, "finding"), output.Count(files, "file"))
	}
	for _, f := range ch.result.Findings {
		f.Fix = nil // any that is left was refused
	}
	return ch.report(ch.result)
}

func (ch *changer) fixes() []*edit.Fix {
	var fixes []*edit.Fix
	for _, f := range ch.result.Findings {
		if f.Fix != nil && !slices.Contains(fixes, f.Fix) {
			fixes = append(fixes, f.Fix)
		}
	}
	return slices.DeleteFunc(append(fixes, ch.result.Fixes...), func(fix *edit.Fix) bool {
		return slices.ContainsFunc(fix.Edits, func(e edit.Edit) bool { return ch.refusals[e.File] != "" })
	})
}

// round either accepts some fixes, or refuses some files.
func (ch *changer) round() error {
	changes, taken, err := ch.changes.With(ch.fixes(), ch.base())
	if fault, ok := errors.AsType[*edit.FileError](err); ok {
		ch.refusals[fault.File] = "the result would not parse: " + fault.Err.Error()
		return nil
	}
	result, err := ch.analyze(changes.Overlay())
	if err != nil {
		return err
	}
	if ch.refuseWhatBroke(result, taken) {
		return nil
	}
	for _, f := range ch.result.Findings {
		if slices.Contains(taken, f.Fix) {
			ch.applied++
		}
	}
	for _, fix := range taken {
		for _, task := range fix.Left {
			if !slices.Contains(ch.left, task) {
				ch.left = append(ch.left, task)
			}
		}
	}
	ch.changes, ch.result = changes, result
	return nil
}

func (ch *changer) base() edit.Base {
	base := edit.Base{Text: ch.result.Text, PackageNames: map[string]string{}}
	for _, p := range ch.result.Packages {
		base.PackageNames[p.Path] = p.Name
	}
	return base
}

// refuseWhatBroke reports whether result has errors that the code did not have
// without the fixes. It blames the edited files in which the first of them lie,
// or failing that, all.
func (ch *changer) refuseWhatBroke(result *analyze.Result, fixes []*edit.Fix) bool {
	failedBefore := map[string]bool{}
	for _, p := range ch.result.Failed() {
		failedBefore[p.Path] = true
	}
	var edited []string
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			edited = append(edited, e.File)
		}
	}

	cause, blamed := "", false
	for _, p := range result.Failed() {
		if failedBefore[p.Path] {
			continue
		}
		if cause == "" { // later errors may only follow from this one
			cause = "the result would not compile: " + p.Errors[0].Error()
		}
		for _, file := range edited {
			i := slices.IndexFunc(p.Errors, func(e load.Error) bool { return strings.HasPrefix(e.Pos, file+":") })
			if i >= 0 {
				ch.refusals[file], blamed = "the result would not compile: "+p.Errors[i].Message, true
			}
		}
	}
	if cause != "" && !blamed {
		for _, file := range edited {
			ch.refusals[file] = cause
		}
	}
	return cause != ""
}
