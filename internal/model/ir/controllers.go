package ir

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// OnReconcilePath reports whether a controller runs fn over and over: a
// reconciler, a work queue's worker, an event handler or a periodic loop of
// this package reaches it.
func (p *Package) OnReconcilePath(fn *ssa.Function) bool { return p.reconciling[fn] }

// RunsOnce reports whether only a program's start leads to fn: main, or the
// Start of one of a manager's Runnables.
func (p *Package) RunsOnce(fn *ssa.Function) bool {
	if p.repeated == nil {
		p.repeated = map[*ssa.Function]bool{}
		for _, fn := range p.Functions {
			calledElsewhere := len(p.ExportedAs(fn)) > 0 || len(p.callers[fn]) == 0
			if fn.Parent() == nil && (p.reconciling[fn] || slices.ContainsFunc(fn.AnonFuncs, p.OnReconcilePath) || calledElsewhere && !starts(fn)) {
				p.markRepeated(fn)
			}
		}
	}
	return !p.repeated[Outermost(fn)]
}

func starts(fn *ssa.Function) bool {
	return fn.Name() == "main" || fn.Name() == "Start" && fn.Signature.Recv() != nil
}

func (p *Package) markRepeated(fn *ssa.Function) {
	p.repeated[fn] = true
	for call := range p.CallsWithin(fn) {
		if callee := call.Body; callee != nil && callee.Parent() == nil && !p.repeated[callee] && !starts(callee) {
			p.markRepeated(callee)
		}
	}
}

// InReconciler reports whether fn is on a reconcile path or is a method of a
// reconciler, where a controller-runtime Client is presumed to have a cache.
func (p *Package) InReconciler(fn *ssa.Function) bool {
	if recv := Outermost(fn).Signature.Recv(); recv != nil && !p.reconciling[fn] {
		reconcile := library.Method(recv.Type(), "Reconcile")
		return reconcile != nil && library.IsReconciler(reconcile.Name(), reconcile.Signature())
	}
	return p.reconciling[fn]
}

// reachableFrom returns fn and the functions of this package that it calls, makes
// or passes on, at any depth.
func (p *Package) reachableFrom(roots ...*ssa.Function) []*ssa.Function {
	var reached []*ssa.Function
	seen := map[*ssa.Function]bool{}
	add := func(fn *ssa.Function) {
		if fn != nil && !seen[fn] {
			seen[fn] = true
			reached = append(reached, fn)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(reached); i++ {
		for _, next := range p.successors(reached[i]) {
			add(next)
		}
	}
	return reached
}

func (p *Package) successors(fn *ssa.Function) []*ssa.Function {
	next, ok := p.next[fn]
	if ok {
		return next
	}
	next = slices.Clone(fn.AnonFuncs)
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if site, ok := instr.(ssa.CallInstruction); ok {
				for _, call := range p.callees[site] {
					if call.Body != nil && !call.Callback {
						next = append(next, call.Body)
					}
				}
			}
			for _, operand := range instr.Operands(nil) {
				if mentioned, ok := (*operand).(*ssa.Function); ok {
					next = append(next, p.FunctionsIn(mentioned)...)
				}
			}
		}
	}
	p.next[fn] = next
	return next
}

// findControllers finds the event handlers and marks the reconcile paths.
func (p *Package) findControllers() {
	for _, fn := range p.Functions {
		if declared, ok := fn.Object().(*types.Func); ok && library.IsHandlerMethod(declared) {
			p.borrowers[fn] = true
			p.noteHandler(fn, declared)
			p.Controllers = append(p.Controllers, fn)
		}
		if library.IsReconciler(fn.Name(), fn.Signature) {
			p.Controllers = append(p.Controllers, fn)
		}
		for instr := range Instructions(fn) {
			p.Controllers = append(p.Controllers, p.controllersAt(instr)...)
		}
	}
	p.Controllers = append(p.Controllers, p.drivenImplementations()...)
	for _, fn := range p.Controllers {
		p.controllers[fn] = true
	}
	// Callbacks that a reconcile path calls are on it, wherever they were made.
	for pending := p.Controllers; len(pending) > 0; {
		reached := p.reachableFrom(pending...)
		pending = nil
		for _, fn := range reached {
			p.reconciling[fn] = true
		}
		for _, fn := range reached {
			for _, site := range p.sites[fn] {
				for _, call := range p.callees[site] {
					if call.Body != nil && !p.reconciling[call.Body] && (p.IsController(fn) || len(p.callees[site]) == 1 || !isParameter(site.Common().Value)) {
						pending = append(pending, call.Body)
					}
				}
			}
		}
	}
}

func isParameter(v ssa.Value) bool {
	_, ok := v.(*ssa.Parameter)
	return ok
}

// IsController reports whether fn is one of the Controllers.
func (p *Package) IsController(fn *ssa.Function) bool { return p.controllers[fn] }

// BorrowsCache reports whether an informer calls fn with the objects of its cache.
func (p *Package) BorrowsCache(fn *ssa.Function) bool { return p.borrowers[fn] }

// controllersAt returns the functions that an instruction makes a controller's.
func (p *Package) controllersAt(instr ssa.Instruction) []*ssa.Function {
	var controllers []*ssa.Function
	switch instr := instr.(type) {
	case *ssa.Store:
		if field, ok := variableAt(instr.Addr).(*types.Var); ok && library.IsHandlerField(field) {
			controllers = p.FunctionsIn(instr.Val)
			p.lendCache(instr.Val)
			for _, handler := range controllers {
				p.noteHandler(handler, field)
			}
		}
	case *ssa.ChangeType:
		if library.LendsCache(instr.Type()) {
			p.lendCache(instr.X)
		}
	case *ssa.MakeInterface:
		if name := library.JobMethod(instr.Type()); name != "" {
			if job := p.bodyOf(library.Method(instr.X.Type(), name)); job != nil {
				controllers = append(controllers, job)
			}
		}
	case *ssa.FieldAddr:
		if library.IsType(instr.X.Type(), "time", "Ticker") && ticksForever(instr) {
			controllers = append(controllers, instr.Parent())
		}
	case ssa.CallInstruction:
		if library.TakesWork(instr.Common()) {
			controllers = append(controllers, instr.Parent())
		}
		callee := library.Callee(instr.Common())
		if library.RunsPeriodically(instr.Common()) || callee != nil && p.isDriver(callee) {
			for _, arg := range instr.Common().Args {
				if IsFunction(arg.Type()) {
					controllers = append(controllers, p.FunctionsIn(arg)...)
				}
			}
		}
	}
	return controllers
}

func (p *Package) noteHandler(fn *ssa.Function, event types.Object) {
	only, known := p.onDelete[fn]
	p.onDelete[fn] = (only || !known) && library.IsDeleteHandler(event)
}

// HandlesDeletion reports whether an informer calls fn for deleted objects only.
func (p *Package) HandlesDeletion(fn *ssa.Function) bool { return p.onDelete[fn] }

// ticksForever tells a periodic loop from a wait with a ticker, which returns a result.
func ticksForever(ticker *ssa.FieldAddr) bool {
	fn := ticker.Parent()
	return fn.Signature.Results().Len() == 0 || fn.Name() == "Start"
}

func (p *Package) lendCache(handler ssa.Value) {
	for _, fn := range p.FunctionsIn(handler) {
		p.borrowers[fn] = true
	}
}

func (p *Package) isDriver(fn *types.Func) bool {
	return fn.Pkg() != nil && fn.Pkg() != p.Types && p.drives(fn)
}

// drivenImplementations returns the methods that an imported controller calls
// through one of its interfaces.
func (p *Package) drivenImplementations() []*ssa.Function {
	var methods []*ssa.Function
	for _, imported := range p.Types.Imports() {
		if !p.InProject(imported) {
			continue
		}
		for _, named := range declaredTypes(imported) {
			iface, ok := named.Underlying().(*types.Interface)
			if !ok || !named.Obj().Exported() {
				continue
			}
			for abstract := range iface.ExplicitMethods() {
				if !p.isDriver(abstract) {
					continue
				}
				for _, method := range p.implementations(named, abstract) {
					if body := p.bodyOf(method); body != nil {
						methods = append(methods, body)
						p.drivers[body] = append(p.drivers[body], abstract)
					}
				}
			}
		}
	}
	return methods
}

// Drivers returns the methods of imported interfaces through which a controller calls fn.
func (p *Package) Drivers(fn *ssa.Function) []*types.Func { return p.drivers[fn] }
