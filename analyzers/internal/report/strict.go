package report

import "sync/atomic"

// Strict turns on the findings that describe a risk, not a certain fault.
var Strict atomic.Bool
