package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// sharedScript lets goroutines share a script, and loses every seventh answer.
type sharedScript struct {
	mu      sync.Mutex
	script  *script
	patches int
}

func (s *sharedScript) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, kind types.PatchType, body []byte, opts *metav1.PatchOptions) (*thing, error) {
	defer runtime.Gosched() // so that answers overtake each other
	s.mu.Lock()
	defer s.mu.Unlock()
	s.patches++
	s.script.loseAnswer = s.patches%7 == 0
	return s.script.PatchStatus(ctx, key, kind, body, opts)
}

func (s *sharedScript) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*thing, error) {
	return s.Get(ctx, key)
}

func (s *sharedScript) Get(ctx context.Context, key *metav1.ObjectMeta) (*thing, error) {
	defer runtime.Gosched()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.script.Get(ctx, key)
}

// Goroutines add to one counter from a cache that never catches up. Every
// Apply that was not refused must be in the sum. Run it with -race too.
func TestGoroutinesShareAWriter(t *testing.T) {
	server := &sharedScript{script: newScript()}
	cached := server.script.copy()
	w := NewWriter(thingKind, "m")
	var stored atomic.Int64
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 200 {
				obj := &thing{ObjectMeta: cached.ObjectMeta}
				w.Begin(obj)
				obj.Status.Count++
				obj.Status.Conditions = append(obj.Status.Conditions[:0], metav1.Condition{Type: "Ready", Status: "True"})
				if !apierrors.IsConflict(w.Apply(t.Context(), server, obj)) {
					stored.Add(1)
				}
			}
			runtime.GC() // cleanups drop notes while others are taking them
		})
	}
	group.Wait()
	if sum := server.script.stored.Status.Count; sum == 0 || sum != stored.Load() {
		t.Errorf("the count is %d after %d stored writes", sum, stored.Load())
	}
}
