package settings

import (
	"slices"
	"sync"
	"sync/atomic"
)

// What a driver's flags say wins over the file.
var (
	strict  atomic.Pointer[bool]
	enabled sync.Map // the names of rules
)

// ForceStrict overrides the strict setting of every module.
func ForceStrict(on bool) { strict.Store(&on) }

// ForceRule makes a rule run in every module.
func ForceRule(name string) { enabled.Store(name, true) }

// IsStrict reports whether what is only risky is reported too.
func (s *Settings) IsStrict() bool {
	if forced := strict.Load(); forced != nil {
		return *forced
	}
	return s.Strict
}

// Runs reports whether a rule that the driver has picked is to report.
func (s *Settings) Runs(rule string) bool {
	_, forced := enabled.Load(rule)
	named := func(w Word) bool { return w.Text == rule }
	return forced || !slices.ContainsFunc(s.Disable, named) && (len(s.Enable) == 0 || slices.ContainsFunc(s.Enable, named))
}
