// Package unsafeapply reports status applies that fail or erase each other.
package unsafeapply

import (
	_ "embed"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the unsafeapply rule.
var Analyzer = rule.New("unsafeapply", doc, run)

func run(pass *rule.Pass) {
	checkBegins(pass)
	owners := managers{Pass: pass, first: map[ownership]apply{}}
	for _, fn := range pass.Flow.Functions {
		for _, site := range pass.Flow.Calls(fn) {
			if call := pass.Flow.ClientCall(site); call.Verb == library.Apply && call.Status && !call.DryRun {
				owners.checkApply(site, call)
			}
			switch step, object := library.WriterStepOf(site.Common()); step {
			case library.WriterNew:
				owners.checkWriter(site)
			case library.WriterApply:
				checkBegun(pass, site, library.Args(site.Common())[object])
			}
		}
	}
}
