package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// librarySummary returns the summary that the tables give a call, or nil.
func (p *Package) librarySummary(site ssa.CallInstruction) *Summary {
	call := site.Common()
	if request := p.ClientCall(site); request.Verb != library.None {
		s := p.requestModel(request, library.Args(call), p.Where(site.Pos()))
		switch {
		case request.Verb.Reads() || request.Verb == library.Delete || request.DryRun:
		case request.Verb == library.CreateOrPatch:
			s.Writes = PlainWrite | StatusWrite
		case request.Status:
			s.Writes = StatusWrite
		default:
			s.Writes = PlainWrite
		}
		return s
	}
	if library.ReadsCache(call) {
		cache := []source{{Kind: Cache, Where: p.Where(site.Pos())}}
		// A lister makes a new slice for each call.
		if _, list := call.Signature().Results().At(0).Type().Underlying().(*types.Slice); list {
			return returning(entry{Sources: []source{{Kind: Built}}}, entry{"[]", cache})
		}
		return returning(entry{Sources: cache})
	}
	if kind, ok := productKinds[library.ProductOf(call)]; ok {
		s := returning(entry{Sources: []source{{Kind: kind, Where: p.Where(site.Pos()), mixed: kind == JSON || kind == Clock}}})
		if kind == JSON && p.mayBeObject(call.Args[0]) {
			s.Results[0] = append(s.Results[0], entry{library.Encoded, []source{{Kind: Parameter, Copied: true}}})
		}
		return s
	}
	if transfers := library.Transfers(call); transfers != nil {
		s := transferModel(transfers)
		if step, _ := library.WriterStepOf(call); step == library.WriterApply {
			s.Writes = StatusWrite
		}
		return s
	}
	return nil
}

func (p *Package) mayBeObject(v ssa.Value) bool {
	t := library.Unwrap(v).Type()
	return library.IsInterface(t) || p.isObject(t)
}

func returning(entries ...entry) *Summary { return &Summary{Results: [][]entry{entries}} }

func (p *Package) requestModel(request library.Call, args []ssa.Value, where ir.Line) *Summary {
	answer, cause := source{Kind: Response, Where: where}, Responded
	if request.Verb.Reads() || request.Mutate != nil {
		cause = Read
		switch {
		case request.SkipsCopy():
			answer.Kind = Cache
		case request.AcceptsStale():
			answer.Kind = StaleRead
		case request.InPlace && !request.Status && !p.ReadsLive(library.Unwrap(request.Object).Type()):
			answer.Kind, answer.Param = ClientRead, slices.Index(args, request.Client)
		default:
			answer.Kind = LiveRead
		}
	}
	switch {
	case request.Verb == library.Delete:
		return &Summary{}
	case request.InPlace:
		answer.Path = Whole
		return &Summary{Stores: []storeSummary{{Param: slices.Index(args, request.Object), Path: Whole, Cause: cause, Certain: true, Sources: []source{answer}}}}
	default:
		return returning(entry{Sources: []source{answer}})
	}
}

func transferModel(transfers []library.Transfer) *Summary {
	s := &Summary{Results: make([][]entry, 1)}
	for _, transfer := range transfers {
		from := source{Kind: Parameter, Param: transfer.From.Arg, Path: Path(transfer.From.Path), Copied: transfer.Copy}
		switch transfer.From.Arg {
		case library.Fresh:
			from = source{Kind: Built, Path: from.Path}
		case library.Mixed:
			from = source{Kind: Computed, mixed: true}
		}
		to, entries := Path(transfer.To.Path), s.Results[0]
		switch {
		case transfer.To.Arg != library.Result:
			s.Stores = append(s.Stores, storeSummary{Param: transfer.To.Arg, Path: to, Certain: !transfer.Maybe, Sources: []source{from}})
		case len(entries) > 0 && entries[len(entries)-1].Path == to:
			entries[len(entries)-1].Sources = append(entries[len(entries)-1].Sources, from)
		default:
			s.Results[0] = append(entries, entry{to, []source{from}})
		}
	}
	return s
}
