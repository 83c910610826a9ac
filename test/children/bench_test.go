package children

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// A oneObjectCache copies its object for each read, as an informer's cache does.
type oneObjectCache struct {
	client.Reader
	object client.Object
}

func (c *oneObjectCache) Get(_ context.Context, _ client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(c.object.DeepCopyObject()).Elem())
	return nil
}

// mutate sets only what a careful mutate function would, so that it finds nothing to write.
func mutate(live, built client.Object) {
	switch live := live.(type) {
	case *appsv1.Deployment:
		spec := built.(*appsv1.Deployment).Spec
		live.Spec.Replicas, live.Spec.Template.Spec.Containers[0].Image = spec.Replicas, spec.Template.Spec.Containers[0].Image
	case *corev1.Service:
		live.Spec.Selector = built.(*corev1.Service).Spec.Selector
	case *corev1.ConfigMap:
		live.Data = built.(*corev1.ConfigMap).Data
	}
}

// BenchmarkIdle times an Apply with nothing to do, in turns with a CreateOrUpdate
// that has nothing to do, and reports the median ratio. Both build the child anew.
// With "moved", every read has a new resourceVersion, as if the status never rested.
func BenchmarkIdle(b *testing.B) {
	for _, child := range []client.Object{scaled, service, configMap} {
		for _, m := range modes[:2] {
			for _, state := range []string{"still", "moved"} {
				b.Run(fmt.Sprintf("%s/stripped=%t/%s", reference(child).GetKind(), m.stripped, state), func(b *testing.B) {
					benchmarkIdle(b, newRig(b, m), child, state == "moved")
				})
			}
		}
	}
}

func benchmarkIdle(b *testing.B, r *rig, child client.Object, moved bool) {
	child = r.place(child)
	r.apply(child, "Created")
	key, cached := client.ObjectKeyFromObject(child), &oneObjectCache{object: emptyLike(child)}
	must(b, r.cache.Get(ctx, key, cached.object))
	c, version := r.connect(cached), get(strconv.Atoi(cached.object.GetResourceVersion()))

	const batch = 10 // short, so that few are interrupted on a busy machine
	timed := func(pass func(built client.Object) error) float64 {
		start := time.Now()
		for range batch {
			if moved {
				version++
				cached.object.SetResourceVersion(strconv.Itoa(version))
			}
			if err := pass(clone(child)); err != nil {
				b.Fatal(err)
			}
		}
		return float64(time.Since(start)) / batch
	}
	var ours, ratios []float64
	for b.Loop() {
		peer := timed(func(built client.Object) error {
			live := emptyLike(built)
			live.SetNamespace(key.Namespace)
			live.SetName(key.Name)
			_, err := controllerutil.CreateOrUpdate(ctx, c, live, func() error {
				mutate(live, built)
				return controllerutil.SetControllerReference(r.owner, live, r.scheme)
			})
			return err
		})
		writer := timed(func(built client.Object) error {
			_, err := r.writer.Apply(ctx, c, r.owner, built)
			return err
		})
		ours, ratios = append(ours, writer), append(ratios, writer/peer)
	}
	wantEqual(b, "the requests", r.take(), "")
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(median(ours), "ns/op")
	b.ReportMetric(median(ratios), "x-CreateOrUpdate")
}
