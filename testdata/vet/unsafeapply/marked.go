package unsafeapply

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/unsafeapply/lamps"
	"example.com/vet/unsafeapply/status/lampstatus"
)

func markedBeforeBegin(ctx context.Context, c client.Client, writer *lampstatus.Writer, lamp *lamps.Lamp) error {
	lampstatus.Lit.MarkTrue(lamp, lampstatus.LitSwitchedOn, "")
	writer.Begin(lamp) // want "after its status was changed"
	return writer.Apply(ctx, c, lamp)
}
