package quiet

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

var fleetSize = flag.Int("fleet.size", 10_000, "objects in BenchmarkFleet")

// inParallel calls do with each number below n, and fails at any error.
func inParallel(t testing.TB, n int, do func(i int) error) {
	const workers = 8
	var running sync.WaitGroup
	for first := range workers {
		running.Go(func() {
			for i := first; i < n; i += workers {
				if err := do(i); err != nil {
					t.Errorf("object %d: %v", i, err)
					return
				}
			}
		})
	}
	if running.Wait(); t.Failed() {
		t.FailNow()
	}
}

func (r *rig) numbered(i int) *v1.Widget {
	return &v1.Widget{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "widget-" + strconv.Itoa(i), Labels: map[string]string{"app": "x", "team": "y"}},
		Spec:       v1.Spec{Size: 1},
		Status: v1.Status{Phase: "A", Conditions: []metav1.Condition{
			{Type: "Ready", Status: "True", Reason: "AllReady", LastTransitionTime: metav1.Unix(1e9, 0)},
			{Type: "Progressing", Status: "False", Reason: "Done", LastTransitionTime: metav1.Unix(1e9, 0)},
		}},
	}
}

// A fleet is many Widgets in a real cache that can be held back.
type fleet struct {
	*rig
	size int
	lag  *gate
}

func newFleet(t testing.TB, size int) *fleet {
	f := &fleet{rig: newRig(t), size: size, lag: &gate{}}
	f.config.Wrap(f.lag.wrap)
	inParallel(t, size, func(i int) error {
		w := f.numbered(i)
		if err := f.other.Create(ctx, w); err != nil {
			return err
		}
		w.Status = f.numbered(i).Status
		return f.other.Status().Update(ctx, w)
	})
	// A cache of named namespaces asks the RESTMapper on each Get, which would flatter the ratios.
	informers := f.overInformers(cache.Options{
		DefaultNamespaces:    map[string]cache.Config{},
		DefaultFieldSelector: fields.OneTermEqualSelector("metadata.namespace", f.namespace),
	})
	f.bare = f.connect(f.config, &client.CacheOptions{Reader: informers})
	return f
}

func (f *fleet) list(c client.Reader) []v1.Widget {
	list := &v1.WidgetList{}
	must(f.t, c.List(ctx, list))
	wantEqual(f.t, "the number listed", len(list.Items), f.size)
	return list.Items
}

// each lists the fleet, writes each item, and checks how often a request went.
func (f *fleet) each(what string, want map[string]int, write func(*v1.Widget) error) {
	items := f.list(f)
	f.take()
	inParallel(f.t, len(items), func(i int) error { return write(&items[i]) })
	got := map[string]int{}
	for request := range strings.SplitSeq(f.take(), ", ") {
		got[request]++
	}
	delete(got, "")
	wantEqual(f.t, "the requests for "+what, fmt.Sprint(got), fmt.Sprint(want))
}

// keepsEveryPromise takes each object through promises 2 to 6, by lists alone.
func (f *fleet) keepsEveryPromise() {
	n := f.size
	update := func(w *v1.Widget) error { return f.Update(ctx, w) }
	setPhase := func(phase string) func(*v1.Widget) error {
		return func(w *v1.Widget) error { return f.setPhase(w, phase) }
	}
	f.each("an unchanged status", nil, setPhase("A"))
	f.each("a first no-op", map[string]int{"PUT": n}, update)
	f.each("a second no-op", nil, update)

	f.lag.Lock()
	open := sync.OnceFunc(f.lag.Unlock)
	defer open()
	inParallel(f.t, n, func(i int) error { return f.other.Patch(ctx, f.numbered(i), merge(sized("2"))) })
	var mu sync.Mutex
	began := map[string]time.Time{}
	f.each("a status after an edit", map[string]int{"PUT status": 2 * n, "GET status": n}, func(w *v1.Widget) error {
		mu.Lock()
		began[w.Name] = time.Now()
		mu.Unlock()
		return f.setPhase(w, "B")
	})
	items := f.list(f)
	for _, w := range items {
		if time.Since(began[w.Name]) < time.Minute && w.Status.Phase != "B" {
			f.t.Fatalf("%s is listed without its write", w.Name)
		}
	}
	// The cache still shows A for all. An item whose minute is over gets a conflict.
	inParallel(f.t, n, func(i int) error {
		outdated := items[i].Status.Phase == "A"
		if err := f.setPhase(&items[i], "A"); outdated != (err != nil) {
			return fmt.Errorf("back to A: got %v from a copy that is outdated=%v", err, outdated)
		}
		return nil
	})
	open()
	apiserver.Eventually(f.t, func() error {
		for _, w := range f.list(f) {
			if err := f.setPhase(&w, "A"); err != nil || w.Spec.Size != 2 {
				return fmt.Errorf("%s has size %d and the error %v", w.Name, w.Spec.Size, err)
			}
		}
		return nil
	})
	stored := &v1.WidgetList{}
	must(f.t, f.other.List(ctx, stored, client.InNamespace(f.namespace)))
	for _, w := range stored.Items {
		wantEqual(f.t, "the stored phase", w.Status.Phase, "A")
	}
}

func TestListsKeepEveryPromise(t *testing.T) { newFleet(t, 50).keepsEveryPromise() }

// ratio runs the same read through both clients in turns, and compares the medians.
func (f *fleet) ratio(b *testing.B, wrapped func() client.Client, read func(client.Client)) {
	var turns [2][]time.Duration
	for b.Loop() {
		for i, c := range []client.Client{f.bare, wrapped()} {
			runtime.GC() // so that neither pays for the other's garbage
			start := time.Now()
			read(c)
			turns[i] = append(turns[i], time.Since(start))
		}
	}
	median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(turns[0])/float64(f.size), "bare-ns/object")
	b.ReportMetric(median(turns[1])/median(turns[0]), "quiet/bare")
}

// BenchmarkFleet measures reads of many objects from a real cache, and checks
// the promises at that size.
func BenchmarkFleet(b *testing.B) {
	f := newFleet(b, *fleetSize)
	var keys []client.ObjectKey
	for _, w := range f.list(f.bare) {
		keys = append(keys, client.ObjectKeyFromObject(&w))
	}
	get := func(c client.Client) {
		for _, key := range keys {
			if err := c.Get(ctx, key, &v1.Widget{}); err != nil {
				b.Fatal(err)
			}
		}
	}
	list := func(c client.Client) { f.list(c) }
	fresh := func() client.Client { return quiet.Wrap(f.bare) }
	used := func() client.Client { return f.Client }

	f.keepsEveryPromise()
	b.Run("Get", func(b *testing.B) { f.ratio(b, used, get) })
	b.Run("List", func(b *testing.B) { f.ratio(b, used, list) })
	b.Run("FirstGet", func(b *testing.B) { f.ratio(b, fresh, get) })
	b.Run("FirstList", func(b *testing.B) { f.ratio(b, fresh, list) })
	b.Run("ListWithoutCopies", func(b *testing.B) {
		f.ratio(b, used, func(c client.Client) { must(b, c.List(ctx, &v1.WidgetList{}, client.UnsafeDisableDeepCopy)) })
	})

	f.lag.Lock()
	defer f.lag.Unlock()
	written := f.numbered(0)
	must(b, f.Patch(ctx, written, merge(sized("3"))))
	keys = slices.Repeat([]client.ObjectKey{client.ObjectKeyFromObject(written)}, f.size)
	b.Run("GetAheadOfTheCache", func(b *testing.B) { f.ratio(b, used, get) })
}
