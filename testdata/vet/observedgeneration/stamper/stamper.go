// Package stamper sets the field for its callers.
package stamper

import (
	"example.com/vet/api"
)

func Stamp(status *api.WidgetStatus, generation int64) { status.ObservedGeneration = generation }
