package writer

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"text/tabwriter"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

var compareWrites = flag.Int("compare.writes", 150, "status writes that each way of writing makes in each load of TestCompare")

// A way is one reconcile: it takes a copy from the cache, changes it and stores the status.
type way func(r *rig, cached *v1.Widget, change change) error

func byUpdate() way {
	return func(r *rig, cached *v1.Widget, change change) error {
		return r.client.Status().Update(r.t.Context(), changed(cached.DeepCopy(), change))
	}
}

func byPlainApply() way {
	return func(r *rig, cached *v1.Widget, change change) error {
		w := changed(cached.DeepCopy(), change)
		body := fmt.Appendf(nil, `{"apiVersion":%q,"kind":"Widget","metadata":{"name":%q},"status":{"count":%d}}`, v1.GroupVersion, w.Name, w.Status.Count)
		return r.client.Status().Patch(r.t.Context(), w, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner(manager), client.ForceOwnership)
	}
}

func byWriter() way {
	writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldCount))
	return func(r *rig, cached *v1.Widget, change change) error {
		return r.apply(writer, begin(writer, cached, change))
	}
}

// load is what a controller is up against. The races are drawn from a seeded
// source, not left to the scheduler, so every way meets the same odds.
type load struct {
	name      string
	lagging   float64 // the chance that the cache has not caught up when a pass begins
	overtaken float64 // the chance that someone else writes between a read and the write that follows
}

type tally struct{ errors, lost, requests, idleRequests int }

const idlePasses = 50

// measure has a controller add one to a counter, again and again, and then idle.
func measure(t *testing.T, reconcile way, l load) tally {
	r, random := newRig(t, false), rand.New(rand.NewPCG(1, 2))
	cached := r.widget()
	races := 0
	r.disturb(func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		// Five lost races running are a conflict by the second promise, so the
		// other party pauses after three.
		if req.Method != http.MethodGet {
			if races++; races <= 3 && random.Float64() < l.overtaken {
				r.editMetadata(cached)
			} else {
				races = 0
			}
		}
		return send()
	})

	var result tally
	for done, failed := 0, false; done < *compareWrites; {
		// A failed pass is queued again after a delay, in which the cache catches up.
		if failed || random.Float64() >= l.lagging {
			cached = r.live(cached)
		}
		err := reconcile(r, cached, func(w *v1.Widget) { w.Status.Count++ })
		if failed = apierrors.IsConflict(err); failed {
			result.errors++
			continue
		}
		must(t, err)
		done++
	}
	result.requests = len(r.requests())

	r.disturb(nil)
	cached = r.live(cached)
	result.lost = *compareWrites - int(cached.Status.Count)
	for range idlePasses {
		must(t, reconcile(r, cached, nothing))
	}
	result.idleRequests = len(r.requests())
	return result
}

// TestCompare prints the table of make compare.
func TestCompare(t *testing.T) {
	table := tabwriter.NewWriter(t.Output(), 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) {
		_, err := fmt.Fprintf(table, format+"\n", args...)
		must(t, err)
	}
	row("load\tway\terrors\tlost writes\trequests\tper stored write\trequests in %d idle passes", idlePasses)
	for _, l := range []load{{"light", 0.05, 0.05}, {"heavy", 0.15, 0.25}} {
		update, plain, writer := measure(t, byUpdate(), l), measure(t, byPlainApply(), l), measure(t, byWriter(), l)
		for i, result := range []tally{update, plain, writer} {
			row("%s\t%s\t%d\t%d\t%d\t%.2f\t%d", l.name, []string{"Status().Update", "plain apply", "generated writer"}[i],
				result.errors, result.lost, result.requests, float64(result.requests)/float64(*compareWrites-result.lost), result.idleRequests)
		}
		wantEqual(t, "the writer's tally under "+l.name+" load", writer, tally{requests: writer.requests})
		if ratio := float64(writer.requests) / float64(update.requests); ratio > 1.25 {
			t.Errorf("under %s load the writer sent %.2f times the requests of Update, want at most 1.25", l.name, ratio)
		}
	}
	must(t, table.Flush())
}
