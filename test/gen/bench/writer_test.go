//go:build unix

// Package bench measures statusgen and its output, each beside a peer.
package bench

import (
	"context"
	"fmt"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shapesv1 "github.com/statuskit/statuskit/test/gen/api/shapes/v1"
	"github.com/statuskit/statuskit/test/gen/status/everythingstatus"
	"github.com/statuskit/statuskit/test/gen/status/optionalstatus"
)

// BenchmarkNothingToWrite compares Begin and an Apply that has nothing to write
// with the guard that people write by hand. As in a reconcile, each round has a
// new object, and both sides pay for allocating it.
func BenchmarkNothingToWrite(b *testing.B) {
	for _, n := range []int{1, 3, 10, 100} {
		template := shapesv1.Everything{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "uid", ResourceVersion: "10", Generation: 1}}
		small := shapesv1.Optional{ObjectMeta: template.ObjectMeta, Status: &shapesv1.OptionalStatus{ObservedGeneration: new(int64(1)), Count: 3}}
		for i := range n {
			c := metav1.Condition{Type: fmt.Sprint("Type", i), Status: "True", Reason: "Fine", LastTransitionTime: metav1.Now()}
			small.Status.Conditions = append(small.Status.Conditions, c)
		}
		template.Status.ObservedGeneration, template.Status.Conditions = 1, small.Status.Conditions

		compare(b, fmt.Sprintf("fields=4/conditions=%d", n), &small, optionalstatus.NewWriter("bench"), func(obj *shapesv1.Optional) bool {
			return equality.Semantic.DeepEqual(obj.Status.DeepCopy(), obj.Status)
		})
		compare(b, fmt.Sprintf("fields=25/conditions=%d", n), &template, everythingstatus.NewWriter("bench"), func(obj *shapesv1.Everything) bool {
			return equality.Semantic.DeepEqual(obj.Status.DeepCopy(), &obj.Status)
		})
	}
}

type writer[T any] interface {
	Begin(*T)
	Apply(context.Context, client.Client, *T) error
}

func compare[T any](b *testing.B, name string, template *T, w writer[T], unchanged func(*T) bool) {
	b.Run(name+"/by=hand", func(b *testing.B) {
		defer reportCPU(b, cpuTime(b))
		for b.Loop() {
			if sink = new(*template); !unchanged(sink.(*T)) {
				b.Fatal("a copy differs")
			}
		}
	})
	b.Run(name+"/by=writer", func(b *testing.B) {
		defer reportCPU(b, cpuTime(b))
		for b.Loop() {
			obj := new(*template)
			w.Begin(obj)
			// A request would crash on the nil client.
			if err := w.Apply(b.Context(), nil, obj); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// sink keeps the peer's object on the heap, where a client puts it.
var sink any

// cpuTime includes the garbage collector, and the cleanups that free Begin's notes.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func reportCPU(b *testing.B, start time.Duration) {
	b.ReportMetric(float64(cpuTime(b)-start)/float64(b.N), "cpu-ns/op")
}
