// Package lostupdate reports updates that erase what
// others wrote.
package lostupdate

import (
	_ "embed"

	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer reports built objects and replaced maps that are sent by Update.
var Analyzer = rule.New("lostupdate", doc, run, new(replacesMaps))

type checker struct {
	*rule.Pass
	guards   *pathcond.Package
	reported map[replacement]bool // the faults, which may be in another package
}

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	checkBuilt(pass)
	c := &checker{pass, pass.Conds, map[replacement]bool{}}
	for _, fn := range pass.Flow.Functions {
		for _, request := range pass.Flow.Requests(fn) {
			if request.Verb != library.Update || request.Status || request.DryRun || request.At != request.Inner {
				continue
			}
			c.checkMapsSent(request)
		}
	}
	for _, edit := range object.Mutations(pass.Flow) {
		c.checkMap(edit, nil)
	}
	if !library.WritesCarefully(pass.Pkg.Path()) {
		c.exportReplacements()
	}
}
