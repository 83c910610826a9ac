// Package cli is the statusvet command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/migrate"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/output"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/suppress"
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
	switch {
	case err != nil:
		return exitFailed, err
	case c.fix || c.suppress:
		return c.change(result)
	default:
		return c.report(result)
	}
}

// analyze runs the rules, with the text in overlay in place of those files.
func (c *command) analyze(overlay map[string][]byte) (*analyze.Result, error) {
	showProgress("listing packages")
	defer showProgress("")
	migrator := &migrate.Migrator{Fixing: c.fix}
	result, err := analyze.Run(c.rules, migrate.Rule, load.Config{
		Tags:    c.tags,
		Overlay: overlay,
		Visit:   migrator.Observe,
		Warn: func(warning string) {
			if overlay == nil { // say it once, not in every round of changes
				showProgress("")
				fmt.Fprintln(os.Stderr, "statusvet: warning:", warning)
			}
		},
		Progress: func(done, total int) {
			showProgress(fmt.Sprintf("analysed %d of %s", done, output.Count(total, "package")))
		},
	}, c.patterns)
	if err != nil {
		return nil, err
	}
	if c.suppress {
		suppress.Offer(result.Findings)
	} else {
		migrator.Offer(result)
	}
	return result, nil
}

func (c *command) report(result *analyze.Result) (exitCode, error) {
	var err error
	switch {
	case c.json:
		err = output.JSON(os.Stdout, result.Findings)
	case c.sarif:
		err = output.SARIF(os.Stdout, result, c.rules, repositoryRoot(c.dir), version())
	default:
		err = c.printer(os.Stdout).Findings(os.Stdout, result.Findings)
	}
	if err != nil {
		return exitFailed, err
	}
	return c.conclude(result)
}

// conclude names the packages that could not be analysed, and picks the exit code.
func (c *command) conclude(result *analyze.Result) (exitCode, error) {
	switch failed := result.Failed(); {
	case len(failed) > 0:
		return exitFailed, c.printer(os.Stderr).Failures(os.Stderr, failed)
	case len(result.Findings) > 0 && !c.json && !c.sarif:
		return exitFindings, nil
	default:
		return exitClean, nil
	}
}

// repositoryRoot returns the directory that code scanning takes paths to be
// relative to: the top of the git work tree around dir, or else dir.
func repositoryRoot(dir string) string {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

func (c *command) printer(to *os.File) output.Printer {
	return output.Printer{Dir: c.dir, Colour: wantsColour(to)}
}
