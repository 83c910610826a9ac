package quiet

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

var (
	historySteps = flag.Int("history.steps", 1500, "steps of TestRandomHistories, in all")
	historySeed  = flag.Uint64("history.seed", 1, "the seed of its first history")
)

const stepsPerHistory = 250

// A world is one Widget under one client. Two of them live through each history.
type world struct {
	*rig
	isQuiet  bool
	random   *rand.Rand // each step draws the same numbers in both worlds
	w        *v1.Widget
	outcomes map[quiet.Outcome]int

	versions []storedVersion
	cached   int           // the index of the one that the cache shows
	answered map[bool]int  // of the last one that a typed read, or an unstructured one, must show
	doubtful bool          // an error came after the last answer
	kept     client.Object // a copy from an earlier pass
	noOps    map[string]bool

	last       controllerWrite
	size       string // what the controller last wanted
	phase      string
	increments int
	log        []string
}

type storedVersion struct {
	*unstructured.Unstructured
	own bool
}

type controllerWrite struct {
	verb
	typed bool
	value string
}

// TestRandomHistories runs each history through the bare client and the quiet
// one. It checks every call against what the server holds, and at intervals that
// both have stored the same.
func TestRandomHistories(t *testing.T) {
	total := map[quiet.Outcome]int{}
	for seed := *historySeed; seed < *historySeed+uint64(max(1, *historySteps/stepsPerHistory)); seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			bare, wrapped := newWorld(t, seed, false, nil), newWorld(t, seed, true, total)
			for step := 1; step <= stepsPerHistory; step++ {
				for _, w := range []*world{bare, wrapped} {
					w.random = rand.New(rand.NewPCG(seed, uint64(step)))
					if w.step(); step%50 == 0 {
						w.converge()
					}
					if t.Failed() {
						t.Fatalf("step %d, quiet=%v, after:\n%s", step, w.isQuiet, strings.Join(w.log[max(0, len(w.log)-15):], "\n"))
					}
				}
				if step%50 == 0 {
					wantEqual(t, "what the two clients stored", wrapped.summary(), bare.summary())
				}
			}
		})
	}
	t.Log(total)
	if total[quiet.OutcomeSkipped] == 0 || total[quiet.OutcomeRetried] == 0 {
		t.Error("no write was skipped, or none was retried")
	}
}

func newWorld(t *testing.T, seed uint64, isQuiet bool, outcomes map[quiet.Outcome]int) *world {
	w := &world{isQuiet: isQuiet, outcomes: outcomes, answered: map[bool]int{}, noOps: map[string]bool{}, size: "1", phase: "1", last: controllerWrite{update, true, "1"}}
	w.rig = newRig(t, quiet.WithHook(func(_ context.Context, e quiet.Event) { w.outcomes[e.Outcome]++ }))
	if !isQuiet {
		w.Client = w.bare
	}
	if seed%3 == 0 {
		w.cache.transform = stripManagedFields
	}
	w.w = w.widget()
	w.observe(false)
	return w
}

func (w *world) now() storedVersion { return w.versions[len(w.versions)-1] }

// observe adds the stored version to the list, and reports whether it is new.
func (w *world) observe(own bool) bool {
	live := w.live(w.w)
	if len(w.versions) > 0 && live.GetResourceVersion() == w.now().GetResourceVersion() {
		return false
	}
	w.versions = append(w.versions, storedVersion{live, own})
	return true
}

func (w *world) indexOf(obj client.Object) int {
	return slices.IndexFunc(w.versions, func(v storedVersion) bool { return v.GetResourceVersion() == obj.GetResourceVersion() })
}

func (w *world) advance(to int) {
	w.cached = to
	w.cache.put(cacheKey("Widget", client.ObjectKeyFromObject(w.w)), w.versions[to].Unstructured)
	w.logf("the cache shows %s", w.versions[to].GetResourceVersion())
}

func (w *world) logf(format string, args ...any) { w.log = append(w.log, fmt.Sprintf(format, args...)) }

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func (w *world) step() {
	switch n := w.random.IntN(100); {
	case n < 25:
		w.advance(len(w.versions) - 1)
	case n < 30:
		w.advance(min(w.cached+1, len(w.versions)-1))
	case n < 44:
		w.disturb()
	case n < 50:
		w.write(controllerWrite{increment, w.chance(50), ""})
	case n < 75:
		w.write(w.last)
	default:
		verbs := specVerbs
		if w.chance(50) {
			verbs = append(slices.Clone(statusVerbs), statusUpdate, statusUpdate)
		}
		w.last = controllerWrite{verbs[w.random.IntN(len(verbs))], w.chance(60), strconv.Itoa(1 + w.random.IntN(2))}
		w.write(w.last)
	}
}

// disturb is someone else's write.
func (w *world) disturb() {
	value := strconv.Itoa(w.random.IntN(3))
	switch n := w.random.IntN(20); {
	case n < 5:
		w.edit(w.w, `{"spec":{"other":"`+value+`"}}`)
	case n < 10:
		w.edit(w.w, `{"metadata":{"annotations":{"theirs":"`+value+`"}}}`)
	case n < 14:
		w.editStatus(w.w, `{"note":"`+value+`"}`)
	case n < 17:
		w.edit(w.w, sized("1"+value))
	case n < 19:
		w.editStatus(w.w, `{"phase":"1`+value+`"}`)
	default:
		w.recreate(w.w)
	}
	w.observe(false)
	w.logf("someone stored %s", summarize(w.now()))
}

var increment = verb{"increment", "PUT status", true, func(c client.Client, obj client.Object, _ string) (client.Object, error) {
	count, _ := strconv.Atoi(field(obj, "status.count"))
	return obj, c.Status().Update(ctx, with(obj, fmt.Sprintf(`{"status":{"count":%d}}`, count+1)))
}}

// copyFor returns what a pass starts from: a read, or now and then an old copy.
func (w *world) copyFor(op controllerWrite) (obj client.Object, fresh bool) {
	obj = w.w
	if !op.typed {
		obj = named(obj)
	}
	obj = w.read(obj)
	if answered := w.answered[op.typed]; w.isQuiet && w.indexOf(obj) < answered {
		w.t.Errorf("read %s after an answer with %s", obj.GetResourceVersion(), w.versions[answered].GetResourceVersion())
	}
	if stored := w.versions[w.indexOf(obj)]; summarize(obj) != summarize(stored) {
		w.t.Errorf("read %s, but that version is %s", summarize(obj), summarize(stored))
	}
	keep, reuse := w.chance(20), w.chance(15)
	if reuse && w.kept != nil {
		return clone(w.kept), false
	}
	if keep {
		w.kept = clone(obj)
	}
	return obj, true
}

func (w *world) write(op controllerWrite) {
	obj, fresh := w.copyFor(op)
	f, dryRun := []fate{delivered, answerLost, requestLost}[max(0, w.random.IntN(25)-22)], w.chance(4)
	before, basis, c := w.now(), clone(obj), w.Client
	if dryRun {
		c = client.NewDryRunClient(c)
	}
	w.lose(f)
	answer, err := op.set(c, obj, op.value)
	w.beforeWrite = nil
	requests := w.take()
	sent := strings.Contains(requests, op.request)
	changed := sent && w.observe(true)
	w.logf("%s %s of %T at %s, fate %d, dry run %v: sent [%s], error %v, stored %s",
		op.name, op.value, obj, basis.GetResourceVersion(), f, dryRun, requests, err, summarize(w.now()))

	for _, theirs := range []string{"spec.other", "metadata.annotations", "status.note"} {
		wantEqual(w.t, "someone else's "+theirs, field(w.now(), theirs), field(before, theirs))
	}
	isStatus := strings.HasSuffix(op.request, "status")
	path := map[bool]string{false: "spec.size", true: "status.phase"}[isStatus]
	switch {
	case op.name == increment.name:
		if changed {
			w.increments++
		}
		wantEqual(w.t, "the count", field(w.now(), "status.count"), strconv.Itoa(w.increments))
		path = ""
	case dryRun:
	case isStatus:
		w.phase = op.value
	default:
		w.size = op.value
	}

	switch {
	case dryRun:
		wantEqual(w.t, "a dry run changed it", changed, false)
		return
	case !sent:
		must(w.t, err)
		w.checkSkipped(op, basis, answer, path)
		return
	case err == nil && path != "":
		wantEqual(w.t, "the stored "+path, field(w.now(), path), op.value)
	case apierrors.IsConflict(err):
		wantEqual(w.t, "a conflict changed it", changed, false)
		if w.isQuiet && op.request == "PUT status" && basis.GetUID() == before.GetUID() && field(basis, "status") == field(before, "status") {
			w.t.Error("a status update met a conflict, though the status is as it was read")
		}
	case err != nil && f == delivered && op.name != "locked JSON patch":
		w.t.Error(err)
	}
	if op.locked && changed && (basis.GetUID() != before.GetUID() || field(basis, "status") != field(before, "status")) {
		w.t.Error("a locked write was stored over a status that it had not seen")
	}

	key := fmt.Sprint(op.name, op.value, fmt.Sprintf("%T", obj), field(basis, path), before.GetResourceVersion())
	settled := w.isQuiet && fresh && !w.doubtful && w.cached == len(w.versions)-1 && !changed
	if settled && w.noOps[key] {
		w.t.Error("it sent a no-op twice")
	}
	w.noOps[key] = w.noOps[key] || settled && err == nil
	if w.doubtful = err != nil; err == nil {
		_, typed := answer.(*v1.Widget)
		w.answered[true], w.answered[typed] = len(w.versions)-1, len(w.versions)-1
	}
}

func (w *world) checkSkipped(op controllerWrite, basis, answer client.Object, path string) {
	if slices.ContainsFunc(w.versions[w.cached+1:], func(v storedVersion) bool { return v.own }) {
		w.t.Error("it was left out, though the cache lacks a write of this client")
	}
	wantEqual(w.t, "the cached "+path, field(w.versions[w.cached], path), op.value)
	if w.cached < len(w.versions)-1 || op.request == "PUT status" && w.indexOf(basis) != w.cached {
		return // the bare client would meet another version
	}
	want, err := op.set(client.NewDryRunClient(w.bare), basis, op.value)
	if w.take(); err != nil {
		w.t.Errorf("it was left out, but the server says: %v", err)
		return
	}
	if w.cache.transform != nil {
		want.SetManagedFields(nil)
		answer.SetManagedFields(nil)
	}
	wantEqual(w.t, "the caller's object", text(answer), text(want))
}

// converge is the pass that follows once the cache has caught up.
func (w *world) converge() {
	for _, op := range []controllerWrite{{update, true, w.size}, {statusUpdate, true, w.phase}} {
		w.advance(len(w.versions) - 1)
		w.pass(op.verb, w.w, op.value)
		w.observe(true)
	}
	w.take()
}

func (w *world) summary() string {
	return fmt.Sprint(field(w.now(), "spec"), field(w.now(), "metadata.annotations"), field(w.now(), "status.phase"), field(w.now(), "status.note"))
}

func summarize(obj client.Object) string {
	return fmt.Sprint(obj.GetResourceVersion(), " ", field(obj, "spec"), field(obj, "metadata.annotations"), field(obj, "status"))
}
