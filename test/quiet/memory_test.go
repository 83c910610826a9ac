package quiet

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

// oneWidget returns a client that holds a single Widget, and nothing else that
// could count as the quiet client's memory. Its updates change nothing.
func oneWidget(stored *v1.Widget) client.Client {
	get := func(obj client.Object) error {
		stored.DeepCopyInto(obj.(*v1.Widget))
		return nil
	}
	return interceptor.NewClient(fake.NewClientBuilder().WithScheme(scheme).Build(), interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			return get(obj)
		},
		Update: func(_ context.Context, _ client.WithWatch, obj client.Object, _ ...client.UpdateOption) error {
			return get(obj)
		},
		Delete: func(context.Context, client.WithWatch, client.Object, ...client.DeleteOption) error { return nil },
		SubResourceGet: func(_ context.Context, _ client.Client, _ string, _, obj client.Object, _ ...client.SubResourceGetOption) error {
			return get(obj)
		},
		SubResourceUpdate: func(_ context.Context, _ client.Client, _ string, obj client.Object, _ ...client.SubResourceUpdateOption) error {
			if obj.GetResourceVersion() != stored.ResourceVersion {
				return apierrors.NewConflict(schema.GroupResource{}, obj.GetName(), errors.New("outdated"))
			}
			stored.Status, stored.ResourceVersion = obj.(*v1.Widget).Status, stored.ResourceVersion+"1"
			return get(obj)
		},
	})
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// peakMiB has objects come and go, each in a namespace of its own, and each with
// a read, a no-op and a retried status, so that every store of the client fills.
func peakMiB(t testing.TB, objects, padding int) (peak float64) {
	stored := &v1.Widget{}
	c, before := quiet.Wrap(oneWidget(stored)), liveBytes()
	for i := range objects {
		*stored = v1.Widget{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: fmt.Sprintf("%063d", i), Name: fmt.Sprintf("%0253d", i), Generation: 1,
				UID: types.UID(fmt.Sprintf("%036d", i)), ResourceVersion: strconv.Itoa(1e9 + i),
			},
			Spec: v1.Spec{Other: strings.Repeat("x", padding)},
		}
		w := &v1.Widget{}
		must(t, c.Get(ctx, client.ObjectKeyFromObject(stored), w))
		must(t, c.Update(ctx, w))
		stored.ResourceVersion += "1"
		w.Status.Phase = "B"
		must(t, c.Status().Update(ctx, w))
		must(t, c.Delete(ctx, w))
		if (i+1)%(objects/10) == 0 {
			peak = max(peak, (liveBytes()-before)/(1<<20))
		}
	}
	runtime.KeepAlive(c)
	if peak > 64 {
		t.Errorf("it held %.1f MiB, want at most 64", peak)
	}
	return peak
}

func TestLargeObjectsStayWithinTheBound(t *testing.T) { peakMiB(t, 100, 1<<20) }

func BenchmarkMemory(b *testing.B) {
	for _, padding := range []int{0, 4 << 10} {
		b.Run(fmt.Sprint("padding=", padding), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(peakMiB(b, 100_000, padding), "MiB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
