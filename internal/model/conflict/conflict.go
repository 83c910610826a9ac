// Package conflict works out what a package does about 409 Conflict: where an
// error is tested for it, and which code is retried on it.
package conflict

import (
	"fmt"
	"go/types"
	"iter"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Summary lists the errors among a function's parameters that it tests for a
// conflict, and the functions that it retries on one. Parameters count the receiver.
type Summary struct {
	Tests   []int
	Retries []int
	// Hides means that it returns only the text of the errors of its writes.
	Hides    bool
	hiddenAt *ssa.Call
}

// A Package knows the conflict handling of one package.
type Package struct {
	flow      *flow.Package
	summaries ir.Summaries[Summary]
	retries   map[*ssa.Function][]Retry // by the declared function that makes them
	attempts  map[*ssa.Function]bool
	polled    map[*ssa.Function]bool
	errorUses map[ssa.Value]*ErrorUses

	fieldTested *bool // nil until asked
}

// New sums up the functions of a package, given the summaries of those that it imports.
func New(f *flow.Package, imported func(*types.Func) []*Summary) *Package {
	p := &Package{
		flow:      f,
		summaries: ir.NewSummaries(imported),
		retries:   map[*ssa.Function][]Retry{},
		attempts:  map[*ssa.Function]bool{},
		polled:    map[*ssa.Function]bool{},
	}
	p.summaries.Solve(f.Package, f.Functions, ir.Problem[Summary]{
		Needs:     f.Dependencies,
		Summarize: p.summarize,
		Claims:    func(s *Summary) []string { return []string{fmt.Sprint(s.Tests, s.Retries, s.Hides)} },
	})
	return p
}

// Export returns the summary of a function for other packages, or nil if it is empty.
func (p *Package) Export(fn *ssa.Function) *Summary {
	if s := p.summaries.Of(fn); len(s.Tests)+len(s.Retries) > 0 || s.Hides {
		return &Summary{Tests: s.Tests, Retries: s.Retries, Hides: s.Hides}
	}
	return nil
}

// Retries returns the conflict retries, in source order.
func (p *Package) Retries() []Retry {
	var all []Retry
	for _, fn := range p.flow.Functions {
		all = append(all, p.retries[fn]...)
	}
	return all
}

func (p *Package) summarize(fn *ssa.Function) *Summary {
	p.errorUses = map[ssa.Value]*ErrorUses{} // they rest on earlier summaries
	s := &Summary{hiddenAt: p.HiddenIn(fn)}
	s.Hides = s.hiddenAt != nil
	for i, param := range fn.Params {
		if library.IsError(param.Type()) && len(p.follow(param).Tests) > 0 {
			s.Tests = append(s.Tests, i)
		}
	}
	search := retrySearch{Package: p, fn: fn}
	for _, part := range ir.WithClosures(fn) {
		for _, site := range p.flow.Calls(part) {
			search.at(site)
		}
	}
	if s.Retries = search.params; fn.Parent() == nil {
		p.retries[fn] = search.found
	}
	return s
}

// summariesAt yields the summary of each callee of a call, with its arguments.
func (p *Package) summariesAt(site ssa.CallInstruction) iter.Seq2[*Summary, []ssa.Value] {
	return func(yield func(*Summary, []ssa.Value) bool) {
		for _, call := range p.flow.Callees(site) {
			for _, s := range p.summaries.At(call) {
				if !yield(s, call.Args) {
					return
				}
			}
		}
	}
}
