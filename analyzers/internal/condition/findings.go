package condition

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// Findings makes one finding of each hazard, however many ways lead to it. It
// is at the hazard, or at the first call of it if that is in another package.
type Findings struct {
	where []ir.Line
	list  []rule.Finding
}

// Add adds a finding whose message starts with a verb. A default finding
// replaces a strict one.
func (f *Findings) Add(pass *rule.Pass, use Use, finding rule.Finding) {
	subject := "this"
	if call, ok := use.entry.(ssa.CallInstruction); ok && use.Imported(pass.Flow) {
		subject = fmt.Sprintf("%s (%s)", pass.CallName(call), use.Where)
	}
	finding.Pos, finding.Message = ir.Pos(use.entry), subject+" "+finding.Message
	switch i := slices.Index(f.where, use.Where); {
	case i < 0:
		f.where, f.list = append(f.where, use.Where), append(f.list, finding)
	case f.list[i].Strict && !finding.Strict, f.list[i].Strict == finding.Strict && finding.Pos < f.list[i].Pos:
		f.list[i] = finding
	}
}

// Report hands the findings to the rule.
func (f *Findings) Report(pass *rule.Pass) {
	for _, finding := range f.list {
		pass.Report(finding)
	}
}
