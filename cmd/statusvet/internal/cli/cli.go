// Package cli is the statusvet command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/output"
)

type exitCode int

const (
	exitClean    exitCode = 0
	exitFailed   exitCode = 1
	exitUsage    exitCode = 2
	exitFindings exitCode = 3
)

// Main runs the command, standalone or as go vet's tool, and exits.
func Main() {
	tuneCollector()
	if calledByVet(os.Args[1:]) {
		serveVet()
	}
	code, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "statusvet:", err)
	}
	if code == exitUsage {
		fmt.Fprintln(os.Stderr, `Run "statusvet help" for the rules and the flags.`)
	}
	os.Exit(int(code))
}

func run(args []string) (exitCode, error) {
	all := analyzers.All()
	o, err := parse(args, all)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage(all))
		return exitClean, nil
	case err != nil:
		return exitUsage, err
	case o.version:
		fmt.Print(versionLine())
		return exitClean, nil
	case o.patterns[0] == "help":
		text, err := help(o.patterns[1:], all)
		if err != nil {
			return exitUsage, err
		}
		fmt.Print(text)
		return exitClean, nil
	}

	analyzers.SetStrict(o.strict)
	dir, err := os.Getwd()
	if err != nil {
		return exitFailed, err
	}
	finishProfiles, err := profile(o)
	if err != nil {
		return exitFailed, err
	}
	code, err := (&command{options: o, dir: dir}).run()
	if err := errors.Join(err, finishProfiles()); err != nil {
		return exitFailed, err
	}
	return code, nil
}

// A command is a standalone run over some packages.
type command struct {
	*options
	dir string
}

func (c *command) run() (exitCode, error) {
	result, err := c.analyze(nil)
	if err != nil {
		return exitFailed, err
	}
	return c.report(result)
}

// analyze runs the rules, with the text in overlay in place of those files.
func (c *command) analyze(overlay map[string][]byte) (*analyze.Result, error) {
	showProgress("listing packages")
	defer showProgress("")
	return analyze.Run(c.rules, load.Config{
		Tags:    c.tags,
		Overlay: overlay,
		Progress: func(done, total int) {
			showProgress(fmt.Sprintf("analysed %d of %s", done, output.Count(total, "package")))
		},
	}, c.patterns)
}

func (c *command) report(result *analyze.Result) (exitCode, error) {
	code := exitClean
	var err error
	switch {
	case c.json:
		err = output.JSON(os.Stdout, result.Findings)
	case len(result.Findings) > 0:
		code, err = exitFindings, c.printer(os.Stdout).Findings(os.Stdout, result.Findings)
	}
	if failed := result.Failed(); len(failed) > 0 {
		return exitFailed, errors.Join(err, c.printer(os.Stderr).Failures(os.Stderr, failed))
	}
	return code, err
}

func (c *command) printer(to *os.File) output.Printer {
	return output.Printer{Dir: c.dir, Colour: wantsColour(to)}
}
