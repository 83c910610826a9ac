package flow

import (
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Kind is a sort of place that a value can come from.
type Kind uint8

// The kinds of origin.
const (
	Unknown   Kind = iota // a channel, or a call that cannot be followed
	Parameter             // given by the caller
	Global                // a package variable
	Built                 // a literal, new or make; with a Path, a part that it leaves zero
	Constant
	Computed // an operator or a function outside the analysis

	Cache      // an informer cache's own memory
	ClientRead // a read through controller-runtime; see Package.Freshness
	StaleRead  // a copy that is known to come from a cache
	UnsureRead // a read through a client that may or may not have a cache
	LiveRead
	Response // the server's answer to a write

	Clock
	ErrorText
	JSON
	DirectClient
	CachedClient
)

var productKinds = map[library.Product]Kind{
	library.Clock:        Clock,
	library.ErrorText:    ErrorText,
	library.JSON:         JSON,
	library.DirectClient: DirectClient,
	library.CachedClient: CachedClient,
}

// FromServer reports whether the kind is a read or a response, cached or not.
func (k Kind) FromServer() bool { return Cache <= k && k <= Response }

// A Ref is a part of a value.
type Ref struct {
	Value ssa.Value
	Path  Path
}

// An Origin is one place that a value may have come from.
type Origin struct {
	Kind Kind
	// Value is where the trail ends in this package: the parameter, the
	// literal, or the call that the value came out of.
	Value ssa.Value
	// Path is the part of the original that was taken.
	Path Path
	// Copied means that the value went through a deep copy.
	Copied bool
	// Derived means that the origin only went into computing the value.
	Derived bool
	// Literal is a constant as Go writes it; "nil" stands for any empty value.
	Literal string
	// Where is the line of a read, a response, a clock or a literal
	// of an object, in whichever package.
	Where ir.Line
	// Client is what a ClientRead went through, if the function can name it.
	Client Ref
}

// Text returns the value of a constant string.
func (o Origin) Text() (string, bool) {
	text, err := strconv.Unquote(o.Literal)
	return text, o.Kind == Constant && err == nil
}

// FromServer reports whether the value is a read or a response, cached or not.
func (o Origin) FromServer() bool { return o.Kind.FromServer() }

// Shared reports whether the value is the memory of an informer cache.
func (o Origin) Shared() bool { return o.Kind == Cache && !o.Copied && !o.Derived }

// DescribeRead says for a message how a possibly stale value was obtained.
func (o Origin) DescribeRead() string {
	switch {
	case o.Kind == Cache && o.lent():
		return "given to an event handler at " + o.Where.String()
	case o.Kind == Cache:
		return "read from an informer cache at " + o.Where.String()
	case o.lent():
		return "given to the reconciler from the cache at " + o.Where.String()
	case o.Kind == ClientRead:
		return "read through the cached client at " + o.Where.String()
	}
	return "read from a cache at " + o.Where.String()
}

func (o Origin) lent() bool {
	_, ok := o.Value.(*ssa.Parameter)
	return ok
}

// Param returns the parameter that the value came from, or nil.
func (o Origin) Param() *ssa.Parameter {
	if param, ok := o.Value.(*ssa.Parameter); ok && o.Kind == Parameter {
		return param
	}
	return nil
}

// Origins returns where the value at v.path may have come from, as it stands
// just before the instruction at. The trail leads through callees and stops at
// the parameters of the function. With an empty path the answer is about v
// itself: for a pointer, who allocated it, whatever was decoded into it since.
func (p *Package) Origins(v ssa.Value, path Path, at ssa.Instruction) []Origin {
	return p.ask(question{Ref{v, path}, at, exact}).origins
}

// DataDeps returns the origins of the value at v.path, of all its parts, and
// of everything that went into computing them.
func (p *Package) DataDeps(v ssa.Value, path Path, at ssa.Instruction) []Origin {
	return p.ask(question{Ref{v, path}, at, inside | through}).origins
}

// Parts returns the paths below v.path that the code has assigned before at,
// relative to it.
func (p *Package) Parts(v ssa.Value, path Path, at ssa.Instruction) []Path {
	return p.ask(question{Ref{v, path}, at, inside}).parts
}

// During runs ask with a closure's parameters standing for the arguments of one of its calls, and not of all.
func (p *Package) During(call ir.Call, ask func()) {
	answers, traced := p.answers, p.traced
	p.answers, p.traced, p.during[call.Body] = map[question]answer{}, map[traceKey][]Origin{}, call
	ask()
	p.answers, p.traced = answers, traced
	delete(p.during, call.Body)
}

// Assigned returns the origins of what a store puts at path below its target.
func (p *Package) Assigned(store *Store, path Path) []Origin {
	return p.assigned(store, path, exact)
}

// AssignedDataDeps is to Assigned what DataDeps is to Origins.
func (p *Package) AssignedDataDeps(store *Store, path Path) []Origin {
	return p.assigned(store, path, inside|through)
}

func (p *Package) assigned(store *Store, path Path, mode mode) []Origin {
	w := p.newWalk(mode)
	if store.callee == nil {
		w.intoStore(store, path, store.Inner, trail{})
		return w.finish().origins
	}
	// The parts of a value that a callee assigns are stores of their own.
	entries := []entry{{Sources: store.sources}}
	for _, s := range store.callee.Stores {
		part, ok := s.Path.Cut(store.Target.Path)
		if ok && part != "" && s.Within == store.within+part && s.Param < len(store.args) && store.args[s.Param] == store.Target.Value && s.Overwritten == store.Overwritten {
			entries = append(entries, entry{part, s.Sources})
		}
	}
	w.intoValue(entries, store.args, store.Inner, path, trail{})
	return w.finish().origins
}

// Owners returns the origins of the pointer, slice or map that a store goes through.
func (p *Package) Owners(store *Store) []Origin {
	reference, _ := store.reference()
	return p.Origins(store.Target.Value, reference, store.Inner)
}

// Targets is Owners with each path led on to the part that is stored.
func (p *Package) Targets(store *Store) []Origin {
	_, rest := store.reference()
	targets := slices.Clone(p.Owners(store))
	for i := range targets {
		targets[i].Path = targets[i].Path.Append(rest)
	}
	return targets
}

func (s *Store) reference() (reference, rest Path) {
	assigned, _ := s.Target.Path.CutSuffix(s.within)
	reference, rest = assigned.SplitReference()
	return reference, rest + s.within
}

type question struct {
	Ref
	at   ssa.Instruction
	mode mode
}

type answer struct {
	origins   []Origin
	parts     []Path
	exhausted *ssa.Function // in which the walk reached MaxSteps
}

func (p *Package) ask(q question) answer {
	if known, ok := p.answers[q]; ok {
		p.NoteExhausted(known.exhausted)
		return known
	}
	w := p.newWalk(q.mode)
	w.follow(q.Value, q.Path, q.at, trail{derived: q.mode&operand != 0})
	result := w.finish()
	p.answers[q] = result
	return result
}

// AssignsConstants reports whether a callee's store assigns nothing but constants that are not empty.
func (s *Store) AssignsConstants() bool {
	return len(s.sources) > 0 && !slices.ContainsFunc(s.sources, func(from source) bool { return from.Kind != Constant || isEmptyLiteral(from.Literal) })
}

// IsZero reports whether an origin is a field that was left out, or an empty constant.
func (o Origin) IsZero() bool {
	leftOut := o.Kind == Built && o.Path != "" && o.Path[len(o.Path)-1] != '&'
	return leftOut || o.Kind == Constant && isEmptyLiteral(o.Literal)
}

func isEmptyLiteral(literal string) bool {
	return literal == "nil" || literal == `""` || literal == "0" || literal == "false"
}
