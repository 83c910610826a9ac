// Package ir holds the SSA form of a package and what can be read off it with no
// knowledge of values: the call graph, dominance and control dependence, and the
// functions that controllers run. It also has the solver that carries summaries
// up the call graph.
package ir

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"math/big"
	"slices"
	"sync"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/settings"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Types *types.Package
	Files []*ast.File
	Info  *types.Info

	ManagerClient settings.Client // as the module's settings state it
	// HelpersOnly leaves out the bodies of all but short functions.
	HelpersOnly bool
}

// A Package is the SSA form of one package. It remembers its answers, so a
// caller holds the lock while it asks.
type Package struct {
	sync.Mutex
	Source

	// Functions has the package's functions and closures in source order,
	// except for those in test files and generated files.
	Functions []*ssa.Function
	// Controllers has the functions at which reconcile paths start.
	Controllers []*ssa.Function
	// Exhausted has the functions in which the analysis ran out of its budget.
	Exhausted []*ssa.Function

	// Syntax returns the root of the files' syntax.
	Syntax func() inspector.Cursor

	bodies  map[*types.Func]*ssa.Function
	numbers map[*ssa.Function]int

	// The call graph.
	sites       map[*ssa.Function][]ssa.CallInstruction
	staticSites map[*ssa.Function][]ssa.CallInstruction
	callees     map[ssa.CallInstruction][]Call
	callers     map[*ssa.Function][]Call
	forwarded   map[*ssa.Function]*ssa.Call
	next        map[*ssa.Function][]*ssa.Function
	clientCalls map[ssa.CallInstruction]library.Call
	concrete    []*types.Named
	conversions map[*types.Named][]*types.Named // from a type to interfaces
	converted   map[*types.Named]bool           // the interfaces among those
	dispatched  map[dispatchKey][]*types.Func
	implemented map[*ssa.Function][]*types.Func
	entries     func() *entries

	// Controllers.
	drives      func(types.Object) Drive
	drivers     map[*ssa.Function][]*types.Func
	controllers map[*ssa.Function]bool
	reconciling map[*ssa.Function]bool
	repeated    map[*ssa.Function]bool // not known to run only at the start
	onEvent     map[*ssa.Function]bool // for each handler, whether it is only for a passing event
	givenRead   map[*ssa.Function]bool
	borrowers   map[*ssa.Function]bool // called with the objects of a cache

	// Closures and variables.
	closures     []*ssa.MakeClosure
	bindings     map[*ssa.FreeVar]ssa.Value
	methodValues map[*ssa.Function][]ssa.Instruction
	runSites     map[*ssa.Function][]ssa.Instruction
	closuresRun  map[ssa.Instruction][]*ssa.Function
	soleStores   map[*ssa.Alloc]*ssa.Store
	reassigned   map[*types.Var]bool           // the fields that may change after their struct is made
	assignments  map[types.Object][]*ssa.Store // to fields and package variables

	// Control flow.
	indexes     map[ssa.Instruction]int
	exits       map[*ssa.Function][]*ssa.Return
	dependences map[*ssa.Function][][]Branch
	decided     map[*ssa.BasicBlock]*ssa.BasicBlock
	reachable   map[*ssa.Function][]*big.Int
}

// New builds the SSA form of a package. The function drives tells which imported
// functions, fields and interface methods hand their callbacks or implementations to a controller.
func New(source Source, drives func(types.Object) Drive) *Package {
	p := &Package{
		Source:       source,
		drives:       drives,
		bodies:       map[*types.Func]*ssa.Function{},
		numbers:      map[*ssa.Function]int{},
		sites:        map[*ssa.Function][]ssa.CallInstruction{},
		staticSites:  map[*ssa.Function][]ssa.CallInstruction{},
		callees:      map[ssa.CallInstruction][]Call{},
		callers:      map[*ssa.Function][]Call{},
		forwarded:    map[*ssa.Function]*ssa.Call{},
		next:         map[*ssa.Function][]*ssa.Function{},
		clientCalls:  map[ssa.CallInstruction]library.Call{},
		conversions:  map[*types.Named][]*types.Named{},
		converted:    map[*types.Named]bool{},
		dispatched:   map[dispatchKey][]*types.Func{},
		implemented:  map[*ssa.Function][]*types.Func{},
		drivers:      map[*ssa.Function][]*types.Func{},
		controllers:  map[*ssa.Function]bool{},
		reconciling:  map[*ssa.Function]bool{},
		onEvent:      map[*ssa.Function]bool{},
		givenRead:    map[*ssa.Function]bool{},
		borrowers:    map[*ssa.Function]bool{},
		methodValues: map[*ssa.Function][]ssa.Instruction{},
		bindings:     map[*ssa.FreeVar]ssa.Value{},
		runSites:     map[*ssa.Function][]ssa.Instruction{},
		closuresRun:  map[ssa.Instruction][]*ssa.Function{},
		soleStores:   map[*ssa.Alloc]*ssa.Store{},
		reassigned:   map[*types.Var]bool{},
		assignments:  map[types.Object][]*ssa.Store{},
		indexes:      map[ssa.Instruction]int{},
		exits:        map[*ssa.Function][]*ssa.Return{},
		dependences:  map[*ssa.Function][][]Branch{},
		decided:      map[*ssa.BasicBlock]*ssa.BasicBlock{},
		reachable:    map[*ssa.Function][]*big.Int{},
	}
	p.Syntax = sync.OnceValue(func() inspector.Cursor { return inspector.New(p.Files).Root() })
	p.build()
	p.index()
	p.findControllers()
	p.entries = sync.OnceValue(p.findEntries)
	return p
}

// NoteExhausted records that the analysis of a function ran out of its budget.
func (p *Package) NoteExhausted(fn *ssa.Function) {
	if fn != nil && !slices.Contains(p.Exhausted, Outermost(fn)) {
		p.Exhausted = append(p.Exhausted, Outermost(fn))
	}
}

// Instructions yields the instructions of a function, in the order of its blocks.
func Instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// WithClosures returns a function and the closures in it, at any depth.
func WithClosures(fn *ssa.Function) []*ssa.Function {
	all := []*ssa.Function{fn}
	for _, closure := range fn.AnonFuncs {
		all = append(all, WithClosures(closure)...)
	}
	return all
}
