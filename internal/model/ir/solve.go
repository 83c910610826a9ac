package ir

import (
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Problem says how to sum up functions in values of type S.
type Problem[S any] struct {
	// Needs returns the functions whose summaries go into that of fn.
	Needs func(fn *ssa.Function) []*ssa.Function
	// Summarize sums up a function from the summaries so far. For a recursive
	// function it is called again whenever one of those has changed.
	Summarize func(fn *ssa.Function) *S
	// Claims lists what a summary says. Two summaries with the same set of claims
	// are equal, so it leaves out what only serves as an example, such as a line.
	Claims func(*S) []string
}

// Summaries has a summary for each function in a package's view.
type Summaries[S any] struct {
	own      map[*ssa.Function]*S
	imported func(*types.Func) []*S
}

// NewSummaries returns a table that has only the summaries of other packages.
// An interface method has one for each implementation.
func NewSummaries[S any](imported func(*types.Func) []*S) Summaries[S] {
	return Summaries[S]{map[*ssa.Function]*S{}, imported}
}

// Of returns the summary of a function of this package, or nil.
func (s Summaries[S]) Of(fn *ssa.Function) *S { return s.own[fn] }

// At returns the summaries of the callee of a call, in whichever package.
func (s Summaries[S]) At(call Call) []*S {
	switch {
	case call.Body == nil && call.Callee != nil:
		return s.imported(call.Callee)
	case s.own[call.Body] != nil:
		return []*S{s.own[call.Body]}
	}
	return nil
}

// Solve sums up the functions, callees first. Recursive ones start from the zero
// S and go in rounds to a fixed point. Each round sees only the round before, so
// the result does not depend on the order of the functions.
func (s Summaries[S]) Solve(p *Package, functions []*ssa.Function, problem Problem[S]) {
	needs := map[*ssa.Function][]*ssa.Function{}
	for _, fn := range functions {
		needs[fn] = problem.Needs(fn)
	}
	for _, component := range components(functions, func(fn *ssa.Function) []*ssa.Function { return needs[fn] }) {
		if fn := component[0]; len(component) == 1 && !slices.Contains(needs[fn], fn) {
			s.own[fn] = problem.Summarize(fn)
			continue
		}
		for _, fn := range s.iterate(component, needs, problem) {
			p.NoteExhausted(fn)
		}
	}
}

// spareRounds is how many rounds a cycle gets beyond going round it four times.
const spareRounds = 32

// iterate solves one cycle of functions, and returns those that did not settle.
func (s Summaries[S]) iterate(cycle []*ssa.Function, needs map[*ssa.Function][]*ssa.Function, problem Problem[S]) []*ssa.Function {
	type state struct {
		fn     *ssa.Function
		claims string
	}
	callers := map[*ssa.Function][]*ssa.Function{}
	for _, fn := range cycle {
		s.own[fn] = new(S)
		for _, callee := range needs[fn] {
			callers[callee] = append(callers[callee], fn)
		}
	}
	// A summary can also lose a claim. One that returns to an earlier state has settled.
	seen := map[state]bool{}
	stale := cycle
	for round := 0; len(stale) > 0 && round < 4*len(cycle)+spareRounds; round++ {
		next := make([]*S, len(stale))
		for i, fn := range stale {
			next[i] = problem.Summarize(fn)
		}
		var affected []*ssa.Function
		queued := map[*ssa.Function]bool{}
		for i, fn := range stale {
			s.own[fn] = next[i]
			claims := problem.Claims(next[i])
			slices.Sort(claims)
			if now := (state{fn, strings.Join(slices.Compact(claims), "\n")}); !seen[now] {
				seen[now] = true
				for _, caller := range callers[fn] {
					if !queued[caller] {
						queued[caller], affected = true, append(affected, caller)
					}
				}
			}
		}
		stale = affected
	}
	return stale
}

// components returns the strongly connected components of a graph, each after
// those that it leads to, by Tarjan's algorithm.
func components[N comparable](nodes []N, successors func(N) []N) [][]N {
	const done = math.MaxInt
	var all [][]N
	var stack []N
	low := map[N]int{} // the lowest place on the stack that a node is known to reach
	var visit func(node N)
	visit = func(node N) {
		place := len(stack)
		low[node], stack = place, append(stack, node)
		for _, next := range successors(node) {
			if _, seen := low[next]; !seen {
				visit(next)
			}
			low[node] = min(low[node], low[next])
		}
		if low[node] == place {
			all = append(all, slices.Clone(stack[place:]))
			for _, member := range stack[place:] {
				low[member] = done
			}
			stack = stack[:place]
		}
	}
	for _, node := range nodes {
		if _, seen := low[node]; !seen {
			visit(node)
		}
	}
	return all
}
