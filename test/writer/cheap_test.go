package writer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// Each goroutine adds one to a counter. Were a write lost, or built on an
// outdated status, the sum would come out short.
func TestCheapToShareBetweenGoroutines(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		cached := []*v1.Widget{r.widget(), r.widget()}
		written := make([]atomic.Int64, len(cached))
		var group sync.WaitGroup
		for worker := range 8 {
			group.Go(func() {
				i := worker % len(cached)
				for range 10 {
					err := r.apply(writer, begin(writer, cached[i], func(w *v1.Widget) { w.Status.Count++ }))
					if err == nil {
						written[i].Add(1)
					} else if !apierrors.IsConflict(err) {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		for i, w := range cached {
			r.reconcile(writer, w, phase("Done")) // the writer's memory is up to date
			wantEqual(t, "the sum", r.live(w).Status.Count, max(1, written[i].Load()))
		}
	})
}

// echo stands in for the server on objects that exist only to fill a writer's
// memory. A real one would take minutes over them.
func echo(req *http.Request, _ func() (*http.Response, error)) (*http.Response, error) {
	var w v1.Widget
	if err := json.NewDecoder(req.Body).Decode(&w); err != nil {
		return nil, err
	}
	w.UID, w.ResourceVersion, w.Generation = types.UID(w.Name), "2", 1
	body, err := json.Marshal(w)
	return &http.Response{
		StatusCode: http.StatusOK,
		Request:    req,
		Header:     http.Header{"Content-Type": {"application/json"}},
		Body:       io.NopCloser(bytes.NewReader(body)),
	}, err
}

func (r *rig) filler() *v1.Widget {
	name := "filler" + strconv.FormatInt(serial.Add(1), 10)
	return &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: name, UID: types.UID(name), ResourceVersion: "1", Generation: 1}}
}

func (r *rig) writeFillers(writer *widgetstatus.Writer, n int) {
	r.disturb(echo)
	defer r.disturb(nil)
	for range n {
		r.reconcile(writer, r.filler(), phase(strings.Repeat("p", 200)))
		r.requests()
	}
}

func TestNeverLostAmongThe4096LastWritten(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		cached := r.reconcile(writer, created, phase("A"))
		r.writeFillers(writer, 3000)
		r.reconcile(writer, cached, phase("B"))
		r.writeFillers(writer, 4095)
		for range 10000 { // objects that are only read do not count
			r.reconcile(writer, changed(r.filler(), func(w *v1.Widget) { w.Status.ObservedGeneration = 1 }), nothing)
		}
		r.reconcile(writer, cached, phase("A"))
		wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
	})
}

// liveHeap is the size of the heap once cleanups have had the chance to run.
func liveHeap() int64 {
	var stats runtime.MemStats
	for range 3 {
		runtime.GC()
		runtime.Gosched()
	}
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCheapInMemoryAndGoroutines(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		r.writeFillers(writer, 1)
		goroutines, empty := runtime.NumGoroutine(), liveHeap()
		r.writeFillers(writer, 10000)
		full := liveHeap()

		r.writeFillers(writer, 10000)
		for range 20000 { // passes that end before Apply
			begin(writer, changed(r.filler(), phase(strings.Repeat("p", 200))))
		}
		apiserver.Eventually(t, func() error {
			if growth := liveHeap() - full; growth > (full-empty)/2 {
				return fmt.Errorf("10,000 objects took %d bytes, and more objects took %d more", full-empty, growth)
			}
			return nil
		})
		if now := runtime.NumGoroutine(); now > goroutines {
			t.Errorf("the number of goroutines rose from %d to %d", goroutines, now)
		}
		runtime.KeepAlive(writer)
	})
}

func TestCheapInMemoryWhateverTheSizeOfAStatus(t *testing.T) {
	r, writer := newRig(t, false), widgetstatus.NewWriter(manager)
	cached := r.reconcile(writer, r.widget(), phase("A"))
	r.reconcile(writer, cached, phase("B"))
	before := liveHeap()
	r.disturb(echo)
	seen := map[types.UID]bool{} // as operators keep
	for range 200 {
		seen[r.reconcile(writer, r.filler(), phase(strings.Repeat("p", 500<<10))).UID] = true
	}
	defer runtime.KeepAlive(seen)
	r.disturb(nil)
	apiserver.Eventually(t, func() error {
		if growth := liveHeap() - before; growth > 20<<20 {
			return fmt.Errorf("100 MB of statuses left %d bytes behind", growth)
		}
		return nil
	})

	// The first status has made room, but the Writer still knows that the cache is behind.
	wantConflict(t, r.apply(writer, begin(writer, cached, phase("A"))))
	r.reconcile(writer, cached, phase("A"))
	wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
}

// restrict leaves the writers only the rights that the tenth promise names.
func (r *rig) restrict() {
	readable := map[bool]string{false: "widgets/status", true: "widgets"}[r.typed]
	name := metav1.ObjectMeta{Namespace: r.namespace, Name: manager}
	must(r.t, r.admin.Create(r.t.Context(), &rbacv1.Role{ObjectMeta: name, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{v1.GroupVersion.Group}, Resources: []string{"widgets/status"}, Verbs: []string{"patch"}},
		{APIGroups: []string{v1.GroupVersion.Group}, Resources: []string{readable}, Verbs: []string{"get"}},
	}}))
	must(r.t, r.admin.Create(r.t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: name,
		RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: manager},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: manager}},
	}))
	apiserver.Eventually(r.t, func() error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: manager,
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: r.namespace, Verb: "patch", Group: v1.GroupVersion.Group, Resource: "widgets", Subresource: "status",
			},
		}}
		if err := r.admin.Create(r.t.Context(), review); err != nil || review.Status.Allowed {
			return err
		}
		return errors.New("the role is not in force")
	})
	config := apiserver.Config()
	config.Impersonate.UserName = manager
	r.connect(config)
}

func TestCheapInRights(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		r.restrict()
		writer, cached := widgetstatus.NewWriter(manager), r.updateStatus(r.widget(), fillAsStored)
		r.editSpec(cached)
		r.reconcile(writer, cached, phase("B"))
		r.editMetadata(cached)
		r.reconcile(writer, cached, count(0), unmark("Ready"))
		wantEqual(t, "the count", r.live(cached).Status.Count, 0)

		must(t, r.admin.Delete(t.Context(), cached.DeepCopy()))
		wantNotFound(t, r.apply(writer, begin(writer, cached, phase("C"))))
	})
}

func TestApplyEndsWithItsContext(t *testing.T) {
	r, writer := newRig(t, false), widgetstatus.NewWriter(manager)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := writer.Apply(ctx, r.client, begin(writer, r.widget(), phase("A")))
	wantError(t, err, func(err error) bool { return errors.Is(err, context.Canceled) }, "the context's")
}
