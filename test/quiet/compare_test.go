package quiet

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

var compareWrites = flag.Int("compare.writes", 60, "status writes that each client makes in TestCompare")

const (
	compareObjects = 10
	idlePasses     = 50
)

// A gate holds back what watches deliver, so that a real cache lags by a seeded
// draw and not by the scheduler's.
type gate struct{ sync.RWMutex }

type gatedBody struct {
	io.ReadCloser
	gate *gate
}

func (b gatedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.gate.RLock()
	defer b.gate.RUnlock()
	return n, err
}

func (g *gate) wrap(next http.RoundTripper) http.RoundTripper {
	return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err == nil && req.URL.Query().Has("watch") {
			resp.Body = gatedBody{resp.Body, g}
		}
		return resp, err
	})
}

// hold returns what opens the gate. So does time, for a client that waits for its cache.
func (g *gate) hold() (release func()) {
	g.Lock()
	release = sync.OnceFunc(g.Unlock)
	time.AfterFunc(100*time.Millisecond, release)
	return release
}

type tally struct{ conflicts, lost, requests, idleRequests int }

// measure has a controller add one to a counter in a status, again and again,
// and then idle. The cache is held back for one pass or two at a time, and a
// third of the time it misses someone's edit to the spec.
func measure(t *testing.T, newClient client.NewClientFunc, readYourWrites bool) (result tally) {
	r, random, lag := newRig(t), rand.New(rand.NewPCG(1, 2)), &gate{}
	r.config.Wrap(lag.wrap)
	var widgets []*v1.Widget
	for range compareObjects {
		widgets = append(widgets, r.widget())
	}
	informers := r.informers(cache.Options{})
	c, err := newClient(r.config, r.options(&client.CacheOptions{Reader: informers, EnableReadYourWritesConsistency: &readYourWrites}))
	must(t, err)
	r.Client = c
	r.await(informers, widgets[0])
	r.take()

	count := func() int { return len(strings.FieldsFunc(r.take(), func(c rune) bool { return c == ',' })) }
	for done := 0; done < *compareWrites; {
		w := widgets[random.IntN(len(widgets))]
		r.await(informers, w)
		release := lag.hold()
		if random.IntN(3) == 0 {
			r.edit(w, `{"spec":{"other":"`+strconv.Itoa(done)+`"}}`)
		}
		for passes := 1 + random.IntN(3)/2; passes > 0 && done < *compareWrites; {
			if _, err := r.try(increment, w, ""); apierrors.IsConflict(err) {
				result.conflicts++ // it is queued again, and meanwhile the cache catches up
				release()
				r.await(informers, w)
			} else {
				must(t, err)
				passes, done = passes-1, done+1
			}
		}
		release()
	}
	result.requests, result.lost = count(), *compareWrites

	idle := func(w *v1.Widget) {
		r.await(informers, w)
		must(t, r.Update(ctx, read(r, w)))
		must(t, r.Status().Update(ctx, read(r, w)))
	}
	for _, w := range widgets {
		result.lost -= int(as[v1.Widget](t, r.live(w)).Status.Count)
		idle(w) // in which the server shows that the update changes nothing
	}
	r.take()
	for i := range idlePasses {
		idle(widgets[i%len(widgets)])
	}
	result.idleRequests = count()
	return result
}

// TestCompare prints the table of make compare.
func TestCompare(t *testing.T) {
	table := tabwriter.NewWriter(t.Output(), 0, 0, 2, ' ', 0)
	row := func(name string, result tally) tally {
		_, err := fmt.Fprintf(table, "%s\t%d\t%d\t%.2f\t%d\n", name, result.conflicts, result.lost, float64(result.requests)/float64(*compareWrites), result.idleRequests)
		must(t, err)
		return result
	}
	_, err := fmt.Fprintf(table, "client\tstatus conflicts\tlost writes\trequests per stored write\trequests in %d idle passes\n", idlePasses)
	must(t, err)
	bare := row("bare", measure(t, client.New, false))
	row("read-your-writes", measure(t, client.New, true))
	wrapped := row("quiet", measure(t, quiet.NewClient, false))
	must(t, table.Flush())

	wantEqual(t, "the quiet client's tally", wrapped, tally{requests: wrapped.requests})
	if bare.conflicts == 0 || bare.idleRequests == 0 {
		t.Error("the bare client met no conflict, or sent nothing when idle")
	}
}
