package rule

import (
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/settings"
)

// Quieted reports whether a write goes through the quiet client.
func (p *Pass) Quieted(w effect.Write) bool {
	return w.InPlace && p.Settings.Client() == settings.Quiet
}

// UnlessQuieted adapts the judge of a fault that the quiet client cures, and so makes only a risk.
func (p *Pass) UnlessQuieted(judge func(effect.Write) Verdict) func(effect.Write) Verdict {
	return func(w effect.Write) Verdict {
		if p.Quieted(w) {
			return min(judge(w), Risky)
		}
		return judge(w)
	}
}
