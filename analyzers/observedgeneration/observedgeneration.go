// Package observedgeneration reports a status whose observedGeneration is never assigned.
package observedgeneration

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

import _ "embed"

//go:embed doc.md
var doc string

// Analyzer is the observedgeneration rule.
var Analyzer = rule.New("observedgeneration", doc, run)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	reported := map[*types.Named]bool{}
	for _, subject := range pass.Effects.Subjects() {
		// The controllers of built-in kinds see to theirs.
		if reported[subject.Kind] || library.Described(library.PathOf(subject.Kind.Obj())) || !pass.Stamps.Lack(subject.Kind) {
			continue
		}
		if pos := statusWrite(pass, subject); pos.IsValid() {
			reported[subject.Kind] = true
			pass.Reportf(pos, "the status of the %s is written, but nothing assigns its observedGeneration, so waits for it never end; set it to the object's Generation",
				subject.Kind.Obj().Name())
		}
	}
}

// statusWrite returns where a controller writes the status of its subject: the
// last such call of the function that reads it, or else the read.
func statusWrite(pass *rule.Pass, subject effect.Subject) (pos token.Pos) {
	for _, request := range pass.Flow.Requests(subject.In) {
		if request.Status && !request.DryRun && object.KindAt(request.Object) == subject.Kind {
			pos = max(pos, ir.Pos(request.Inner))
		}
	}
	isOfSubject := func(w effect.Write) bool { return w.Status && w.Reconciled && w.Kind == object.KindName(subject.Kind) }
	if !pos.IsValid() && slices.ContainsFunc(pass.Effects.Writes(), func(site *effect.Site[effect.Write]) bool { return slices.ContainsFunc(site.Outcomes, isOfSubject) }) {
		return subject.At
	}
	return pos
}
