package writer

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"text/tabwriter"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

var (
	compareWrites = flag.Int("compare.writes", 150, "status writes that each way of writing makes in each load of TestCompare")
	comparePasses = flag.Int("compare.passes", 30, "passes that each way of writing makes against busy editors")
)

// A way is one reconcile: it takes a copy from the cache, changes it and stores the status.
type way func(r *rig, cached *v1.Widget, change change) error

func byUpdate() way {
	return func(r *rig, cached *v1.Widget, change change) error {
		return r.client.Status().Update(r.t.Context(), changed(cached.DeepCopy(), change))
	}
}

func byMergePatch() way {
	return func(r *rig, cached *v1.Widget, change change) error {
		return r.client.Status().Patch(r.t.Context(), changed(cached.DeepCopy(), change), client.MergeFrom(cached))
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

// load is what a controller is up against. Chances are drawn from a seeded
// source, so every way meets the same odds.
type load struct {
	name      string
	lagging   float64 // the chance that the cache has not caught up when a pass begins
	overtaken float64 // the chance that someone else writes between a read and the write that follows
	editors   int     // those who edit the spec in tight loops, whose races are the scheduler's
}

type tally struct{ stored, errors, lost, requests, idleRequests int }

func (t tally) perWrite() float64 { return float64(t.requests) / float64(t.stored) }

const idlePasses = 50

// measure has a controller add one to a counter, again and again, and then idle.
func measure(t *testing.T, reconcile way, l load) tally {
	r, random := newRig(t, false), rand.New(rand.NewPCG(1, 2))
	cached := r.widget()
	races := 0
	r.disturb(func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		// The other party pauses after three wins running.
		if req.Method != http.MethodGet {
			if races++; races <= 3 && random.Float64() < l.overtaken {
				r.editMetadata(cached)
			} else {
				races = 0
			}
		}
		return send()
	})

	stopEditors := r.startEditors(cached, l.editors)
	var result tally
	done, failed := 0, false
	// Against busy editors, each way gets a fixed number of passes, as some would never finish.
	for passes := 0; l.editors == 0 && done < *compareWrites || l.editors > 0 && passes < *comparePasses; passes++ {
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
	stopEditors()
	result.requests = len(r.requests())

	r.disturb(nil)
	cached = r.live(cached)
	result.stored = int(cached.Status.Count)
	result.lost = done - result.stored
	for range idlePasses {
		must(t, reconcile(r, r.live(cached), nothing))
	}
	result.idleRequests = len(r.requests())
	return result
}

// startEditors returns a function that stops them.
func (r *rig) startEditors(w *v1.Widget, n int) (stop func()) {
	var editors sync.WaitGroup
	var stopped atomic.Bool
	for range n {
		editors.Go(func() {
			for !stopped.Load() {
				patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"size":%d}}`, serial.Add(1)))
				if err := r.admin.Patch(r.t.Context(), w.DeepCopy(), patch); err != nil {
					r.t.Error(err)
					return
				}
			}
		})
	}
	stop = func() {
		stopped.Store(true)
		editors.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

// TestCompare prints the table of make compare.
func TestCompare(t *testing.T) {
	table := tabwriter.NewWriter(t.Output(), 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) {
		_, err := fmt.Fprintf(table, format+"\n", args...)
		must(t, err)
	}
	row("load\tway\tstored\terrors\tlost writes\trequests\tper stored write\trequests in %d idle passes", idlePasses)
	for _, l := range []load{{"light", 0.05, 0.05, 0}, {"heavy", 0.15, 0.25, 0}, {"busy editors", 0, 0, 3}} {
		show := func(name string, reconcile way) tally {
			result := measure(t, reconcile, l)
			row("%s\t%s\t%d\t%d\t%d\t%d\t%.2f\t%d", l.name, name, result.stored, result.errors, result.lost, result.requests, result.perWrite(), result.idleRequests)
			return result
		}
		update := show("Status().Update", byUpdate())
		show("Status().Patch", byMergePatch())
		show("plain apply", byPlainApply())
		writer := show("generated writer", byWriter())

		wantEqual(t, "the writer's tally under "+l.name+" load", writer, tally{stored: writer.stored, requests: writer.requests})
		if limit := map[string]float64{"light": 1.25 * update.perWrite(), "heavy": update.perWrite(), "busy editors": 1.3}[l.name]; writer.perWrite() >= limit {
			t.Errorf("under %s load the writer made %.2f requests for each write, want fewer than %.2f", l.name, writer.perWrite(), limit)
		}
	}
	must(t, table.Flush())
}
