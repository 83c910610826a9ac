package rule

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// CheckHazards makes one finding of each unguarded hazard to a condition, however
// many ways lead to it. It is at the hazard, or at the first call of it if that is
// in another package. The message that judge gives starts with a verb, or is empty.
func (p *Pass) CheckHazards(traits condition.Trait, judge func(condition.Use) Finding) {
	for _, fn := range p.Flow.Declared() {
		for _, use := range p.Conditions.Uses(fn) {
			if use.Is(traits) && slices.Contains(use.Ignored, p.name) {
				p.Suppressed(ir.Pos(use.Entry()))
			}
		}
	}
	best := map[ir.Line]Finding{}
	for _, use := range p.Conditions.Unguarded(traits) {
		finding := judge(use)
		if finding.Message == "" || slices.Contains(use.Ignored, p.name) {
			continue
		}
		subject := "this"
		if call, ok := use.Entry().(ssa.CallInstruction); ok && use.Imported(p.Flow) {
			subject = fmt.Sprintf("%s (%s)", p.CallName(call), use.Where)
		}
		finding.Pos, finding.Message = ir.Pos(use.Entry()), subject+" "+finding.Message
		if other, ok := best[use.Where]; !ok || other.Strict && !finding.Strict || other.Strict == finding.Strict && finding.Pos < other.Pos {
			best[use.Where] = finding
		}
	}
	for _, where := range slices.Sorted(maps.Keys(best)) {
		p.Report(best[where])
	}
}
