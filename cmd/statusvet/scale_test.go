//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var benchScale = flag.Int("scale", 100, "the smaller of the two sizes in BenchmarkScale")

const scaleHeader = `package p
import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	%s
)
var _, _, _ = fmt.Sprint, meta.SetStatusCondition, metav1.Now
type R struct{ client.Client }
func (r *R) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, Step0(ctx, r.Client, w)
}
`

// scaleWork is a unit of what reconcilers do. Its argument makes it distinct.
const scaleWork = `
	if w.Spec.Image == "image%[1]d" {
		w.Status.Phase = fmt.Sprint("phase%[1]d", w.Name)
		w.Labels["step"] = "%[1]d"
		if err := c.Status().Update(ctx, w); err != nil {
			return err
		}
	}
`

const scaleCondition = `
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Part%[1]dDegraded", Status: metav1.ConditionTrue, Reason: "Reason%[1]d", Message: w.Name, ObservedGeneration: w.Generation,
	})
	if found := meta.FindStatusCondition(w.Status.Conditions, "Other%[1]d"); found != nil {
		w.Status.Phase = found.Reason
	}
`

func step(i int, body, next string) string {
	return fmt.Sprintf("func Step%d(ctx context.Context, c client.Client, w *api.Widget) error {%s\nreturn %s\n}\n", i, body, next)
}

func repeat(n int, text func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(text(i))
	}
	return all.String()
}

func onePackage(body string) []string { return []string{fmt.Sprintf(scaleHeader, "") + body} }

// scaleShapes make the sources of packages. Each may import the one before.
var scaleShapes = []struct {
	name    string
	sources func(n int) []string
}{
	{"packages", func(n int) []string {
		sources := onePackage(step(0, fmt.Sprintf(scaleWork, 0), "nil"))
		for i := 1; i < n; i++ {
			header := fmt.Sprintf(scaleHeader, fmt.Sprintf(`before "example.com/vet/scale/p%d"`, i-1))
			sources = append(sources, header+step(0, fmt.Sprintf(scaleWork, i), "before.Step0(ctx, c, w)"))
		}
		return sources
	}},
	{"call depth", func(n int) []string {
		return onePackage(step(n, "", "nil") + repeat(n, func(i int) string {
			return step(i, fmt.Sprintf(scaleWork, i), fmt.Sprintf("Step%d(ctx, c, w)", i+1))
		}))
	}},
	{"function length", func(n int) []string {
		return onePackage(step(0, repeat(n, func(i int) string { return fmt.Sprintf(scaleWork, i) }), "nil"))
	}},
	{"condition sites", func(n int) []string {
		calls := repeat(n, func(i int) string { return fmt.Sprintf("\n_ = Step%d(ctx, c, w)", i+1) })
		return onePackage(step(0, calls, "c.Status().Update(ctx, w)") + repeat(n, func(i int) string {
			return step(i+1, fmt.Sprintf(scaleCondition, i), "nil")
		}))
	}},
}

// BenchmarkScale reports by what factor the command's CPU time and peak memory
// grow when the code grows tenfold in one way. Loading the libraries is a fixed
// cost that flatters those factors, so it also gives the CPU time at size one.
func BenchmarkScale(b *testing.B) {
	statusvet := build(b, ".", "statusvet")
	defer func(dir string) { *benchDir = dir }(*benchDir)
	for _, shape := range scaleShapes {
		b.Run(shape.name, func(b *testing.B) {
			at := func(size int) cost {
				*benchDir = scaleModule(b, shape.sources(size))
				var costs []cost
				for range *benchRuns {
					costs = append(costs, measure(b, nil, statusvet, "-json", "-strict", "./scale/..."))
				}
				return median(costs)
			}
			fixed, small, large := at(1), at(*benchScale), at(10**benchScale)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(fixed.cpuSeconds, "fixed-cpu-s")
			b.ReportMetric(small.cpuSeconds, "small-cpu-s")
			b.ReportMetric(large.cpuSeconds/small.cpuSeconds, "times-cpu")
			b.ReportMetric(large.megabytes/small.megabytes, "times-memory")
		})
	}
}

// scaleModule adds packages to a copy of the fixture module.
func scaleModule(b *testing.B, sources []string) string {
	dir := b.TempDir()
	check(b, os.CopyFS(dir, os.DirFS("../../testdata/vet")))
	for i, source := range sources {
		pkg := filepath.Join(dir, "scale", fmt.Sprint("p", i))
		check(b, os.MkdirAll(pkg, 0o777))
		check(b, os.WriteFile(filepath.Join(pkg, fmt.Sprint("p", i, ".go")), []byte(source), 0o666))
	}
	return dir
}
