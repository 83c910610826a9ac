package writer

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"path"
	"reflect"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
)

var (
	historySteps = flag.Int("history.steps", 600, "steps in each of the four random histories")
	historySeed  = flag.Uint64("history.seed", 1, "seed of the random histories")
)

// TestRandomHistories has two writers, one of them in two replicas, share an object
// behind lagging caches. It is edited, overwritten, re-created and restored, the
// network misbehaves, and reconcilers copy, read again and make dry runs.
// Each Apply is judged by the model in model_test.go.
func TestRandomHistories(t *testing.T) {
	onBothKinds(t, func(t *testing.T, r *rig, k kind) {
		name := fnv.New64()
		_, _ = name.Write([]byte(t.Name()))
		h := &history{rig: r, kind: k, random: rand.New(rand.NewPCG(*historySeed, name.Sum64())), outcomes: map[string]int{}}
		h.connectThroughRestores()
		h.now = longAgo.Time
		r.clock = func() time.Time { return h.now }
		h.versions = []client.Object{k.create(r, "subject")}
		h.controllers = []*controller{h.start(lead), h.start(lead), h.start(helper)}
		for range *historySteps {
			h.step()
		}
		t.Logf("%d steps: %v", *historySteps, h.outcomes)
		for _, outcome := range []string{"written", "skipped", "conflict", "not found", "failed"} {
			if h.outcomes[outcome] == 0 {
				t.Errorf("no Apply ended as %q", outcome)
			}
		}
	})
}

type history struct {
	*rig
	kind        kind
	random      *rand.Rand
	versions    []client.Object // all that the server has stored under this name, in order
	deleted     bool
	restored    int // the version that the last restore brought back
	alias       alias
	now         time.Time
	controllers []*controller
	log         []string
	outcomes    map[string]int
}

// controller is one process, from its start to its restart.
type controller struct {
	who    role
	writer sharer
	cache  int     // the version that its informer has reached
	passes []*pass // begun and not yet applied
	memory map[string]*memory
}

// pass is one reconcile.
type pass struct {
	obj    client.Object
	cached int   // the version that it was copied from
	base   share // as Begin left it
	begun  memory
	lagged bool   // the cache had not caught up
	noted  *share // if it was read again with no Begin, what the last Apply had left in it
}

// alias is the resourceVersion that a restored object shows, and the one that it has in etcd.
type alias struct{ shown, actual string }

func (h *history) connectThroughRestores() {
	swap := func(from, to *string) func(string) string {
		return func(version string) string { return map[bool]string{true: *to, false: version}[version == *from] }
	}
	config := translatingVersions(swap(&h.alias.shown, &h.alias.actual), swap(&h.alias.actual, &h.alias.shown))
	var err error
	h.admin, err = client.New(config, client.Options{Scheme: scheme})
	must(h.t, err)
	h.connect(config)
}

// restore takes the object back to a recent version, as a restore of etcd does. That
// takes a while, in which reconciles end, and caches list again afterwards.
func (h *history) restore() {
	i := max(h.restored+1, len(h.versions)-1-h.random.IntN(6))
	if h.deleted || i >= len(h.versions)-1 || h.versions[i].GetUID() != h.stored().GetUID() {
		return
	}
	old := h.versions[i]
	key := path.Join("/registry", v1.GroupVersion.Group, h.kind.resource, old.GetNamespace(), old.GetName())
	h.alias = alias{old.GetResourceVersion(), apiserver.Rewind(h.t, key, old.GetResourceVersion())}
	h.logf("restored to version %d", i)
	h.require(h.observe(), "the restore shows")
	h.restored, h.now = len(h.versions)-1, h.now.Add(time.Minute)
	for _, c := range h.controllers {
		c.cache, c.passes = h.restored, nil
		c.memoryOf(old).restore(h.restored)
	}
	h.outcomes["restore"]++
}

func pick[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *history) stored() client.Object { return h.versions[len(h.versions)-1] }

func (h *history) logf(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) start(who role) *controller {
	return &controller{who: who, writer: h.kind.newWriter(h.rig, who), cache: len(h.versions) - 1, memory: map[string]*memory{}}
}

// observe adds the stored version to the history, and reports whether it is new.
func (h *history) observe() bool {
	if h.deleted {
		return false
	}
	live := h.kind.live(h.rig, h.stored())
	if live.GetResourceVersion() == h.stored().GetResourceVersion() {
		return false
	}
	h.versions = append(h.versions, live)
	h.logf("  version %d: uid %.4s, generation %d, lead %v, helper %v",
		len(h.versions)-1, live.GetUID(), live.GetGeneration(), h.kind.share(live, lead), h.kind.share(live, helper))
	return true
}

func (h *history) step() {
	i := h.random.IntN(len(h.controllers))
	c := h.controllers[i]
	h.now = h.now.Add(time.Duration(h.random.IntN(2)) * time.Second)
	switch n := h.random.IntN(100); {
	case n == 99:
		h.restore()
	case n < 13 || h.deleted && n < 40:
		h.interfere()
	case n < 35:
		c.cache = pick(h, len(h.versions)-1, c.cache+h.random.IntN(len(h.versions)-c.cache))
	case n < 37:
		h.logf("%s restarts", c.who)
		h.controllers[i] = h.start(c.who)
	case n < 45 && len(c.passes) < 2:
		c.passes = append(c.passes, h.begin(c))
	case n < 55 && len(c.passes) > 0:
		h.finish(c, c.passes[0])
		c.passes = c.passes[1:]
	default:
		if p := h.begin(c); h.finish(c, p) && n < 65 {
			h.finish(c, h.readAgain(c, p.obj))
		}
	}
}

// interfere is a write by someone with no generated writer.
func (h *history) interfere() {
	action := pick(h, "spec", "spec", "spec", "metadata", "metadata", "UpdateStatus", "UpdateStatus", "delete", "re-create")
	if h.deleted {
		action = "create"
	}
	h.logf("someone: %s", action)
	switch action {
	case "spec":
		h.editSpec(h.stored())
	case "metadata":
		h.editMetadata(h.stored())
	case "UpdateStatus":
		obj := clone(h.stored())
		h.setRandomly(obj, pick(h, lead, helper))
		must(h.t, h.admin.Status().Update(h.t.Context(), obj))
	case "delete", "re-create":
		must(h.t, h.admin.Delete(h.t.Context(), clone(h.stored())))
		h.deleted = true
	}
	if strings.HasSuffix(action, "create") {
		h.kind.create(h.rig, "subject")
		h.deleted = false
	}
	h.observe()
}

// setRandomly draws from few values, so that a stale cache often happens to match.
func (h *history) setRandomly(obj client.Object, who role) {
	h.kind.set(obj, who, pick[int64](h, 0, 1, 2), pick[metav1.ConditionStatus](h, "", "True", "False"))
}

func (h *history) begin(c *controller) *pass {
	obj := clone(h.versions[c.cache])
	obj.SetManagedFields(nil)
	c.writer.begin(obj)
	p := &pass{obj: obj, cached: c.cache, base: h.kind.share(obj, c.who), begun: *c.memoryOf(obj), lagged: c.cache < len(h.versions)-1}
	h.logf("%s begins at version %d with %v", c.who, c.cache, p.base)
	h.judgeBegin(c, p)
	if h.random.IntN(5) == 0 {
		p.obj = clone(obj)
	}
	return p
}

// readAgain fills a copy that has been applied from the cache, and calls no Begin.
func (h *history) readAgain(c *controller, obj client.Object) *pass {
	noted := h.kind.share(obj, c.who)
	c.cache += h.random.IntN(len(h.versions) - c.cache)
	reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(clone(h.versions[c.cache])).Elem())
	obj.SetManagedFields(nil)
	h.logf("%s reads version %d into the same pointer", c.who, c.cache)
	h.outcomes["read again"]++
	return &pass{obj: obj, cached: c.cache, base: h.kind.share(obj, c.who), begun: *c.memoryOf(obj), noted: &noted}
}

// finish reports whether the Apply succeeded.
func (h *history) finish(c *controller, p *pass) bool {
	switch h.random.IntN(4) {
	case 0:
		h.kind.set(p.obj, c.who, p.base.value, p.base.condition)
	default:
		h.setRandomly(p.obj, c.who)
	}
	a := attempt{pass: p, want: h.kind.share(p.obj, c.who).timeless(), generation: p.obj.GetGeneration()}
	if c.who == lead {
		a.want.generation = a.generation
	}
	h.logf("%s applies %v, begun with %v at generation %d", c.who, a.want, p.base, a.generation)

	h.disturb(func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		return h.misbehave(&a, req.Method)(req, send)
	})
	if !h.typed && h.random.IntN(15) == 0 {
		h.rehearse(c, &a)
	}
	a.err = c.writer.apply(p.obj)
	a.requests = h.requests()
	h.logf("  sent %v: %v", a.requests, a.err)
	h.judgeApply(c, a)
	h.outcomes[outcome(a)]++
	return a.err == nil
}

// rehearse makes a dry run ahead of the real Apply.
func (h *history) rehearse(c *controller, a *attempt) {
	wet := h.client
	h.client = client.NewDryRunClient(wet)
	err := c.writer.apply(clone(a.obj))
	h.client = wet
	h.logf("  a dry run sent %v: %v", h.requests(), err)
	h.require(len(a.wrote) == 0, "a dry run stores nothing")
	c.memoryOf(a.obj).rehearsed(a)
	h.outcomes["dry run"]++
}

// misbehave picks the fate of one request.
func (h *history) misbehave(a *attempt, method string) fault {
	// The model looks straight after the server has acted, before anyone else can.
	serve := func(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		resp, err := send()
		if method != http.MethodGet && h.observe() {
			a.wrote = append(a.wrote, len(h.versions)-1)
		}
		return resp, err
	}
	switch n := h.random.IntN(100); {
	case n < 8:
		h.interfere()
		a.overtaken++
		return serve
	case n < 16:
		h.logf("  the answer to a %s is lost", method)
		a.disturbed = true
		lose := pick(h, dropAnswer, servedBut(refuse(500)), servedBut(refuse(504)))
		return func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
			return lose(req, func() (*http.Response, error) { return serve(req, send) })
		}
	case n < 24:
		h.logf("  a %s does not arrive", method)
		a.disturbed = true
		return pick(h, dropRequest, refuse(409), refuse(429), refuse(500))
	}
	return serve
}

func outcome(a attempt) string {
	switch {
	case a.err == nil && len(a.wrote) > 0:
		return "written"
	case a.err == nil:
		return "skipped"
	case apierrors.IsConflict(a.err):
		return "conflict"
	case apierrors.IsNotFound(a.err):
		return "not found"
	}
	return "failed"
}

// require ends the test, with the end of the history, unless the promise was kept.
func (h *history) require(kept bool, promise string) {
	h.t.Helper()
	if !kept {
		tail := h.log[max(0, len(h.log)-30):]
		h.t.Fatalf("broken: %s\nshares are {value condition since generation}\n%s", promise, strings.Join(tail, "\n"))
	}
}
