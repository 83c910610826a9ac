package children

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"text/tabwriter"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/statuskit/statuskit/test/children/status/children"
)

const idlePasses = 20

var (
	scaled = with(with(deployment, inPod(busyPod)), `{spec: {replicas: 2}}`)
	family = []client.Object{scaled, statefulSet, service, configMap, role}
)

// A way is how an operator writes a child that it has built.
type way struct {
	name  string
	write func(r *rig, child client.Object) error
}

var ways = []way{
	{"CreateOrUpdate", createOrUpdate},
	{"Update", func(r *rig, child client.Object) error {
		check(controllerutil.SetControllerReference(r.owner, child, r.scheme))
		live := emptyLike(child)
		if err := r.client.Get(ctx, client.ObjectKeyFromObject(child), live); apierrors.IsNotFound(err) {
			return r.client.Create(ctx, child)
		} else if err != nil {
			return err
		}
		child.SetResourceVersion(live.GetResourceVersion())
		return r.client.Update(ctx, child)
	}},
	{"plain apply", func(r *rig, child client.Object) error {
		check(controllerutil.SetControllerReference(r.owner, child, r.scheme))
		child.GetObjectKind().SetGroupVersionKind(reference(child).GroupVersionKind())
		return r.client.Patch(ctx, child, client.RawPatch(types.ApplyPatchType, get(json.Marshal(child))), client.FieldOwner(manager), client.ForceOwnership)
	}},
	{"child writer", func(r *rig, child client.Object) error {
		var opts []children.ApplyOption
		if reference(child).GetKind() == "Deployment" {
			opts = append(opts, children.CreateOnly("spec.replicas"))
		}
		_, err := r.call(child, opts...)
		return err
	}},
}

// createOrUpdate assigns the labels and the content, as most mutate functions do.
func createOrUpdate(r *rig, child client.Object) error {
	live := emptyLike(child)
	live.SetNamespace(child.GetNamespace())
	live.SetName(child.GetName())
	_, err := controllerutil.CreateOrUpdate(ctx, r.client, live, func() error {
		live.SetLabels(child.GetLabels())
		for _, name := range []string{"Spec", "Data", "Rules"} {
			if field := reflect.ValueOf(live).Elem().FieldByName(name); field.IsValid() {
				field.Set(reflect.ValueOf(child).Elem().FieldByName(name))
			}
		}
		return controllerutil.SetControllerReference(r.owner, live, r.scheme)
	})
	return err
}

// measure returns a row of the table.
func (w way) measure(t *testing.T) string {
	r := newRig(t, modes[0])
	passes := func(n int) (requests int) {
		for range n {
			for _, child := range family {
				must(t, w.write(r, r.place(child)))
			}
		}
		return len(strings.Fields(r.take()))
	}
	passes(1)
	row := fmt.Sprint(passes(idlePasses))
	r.restart()
	row += fmt.Sprint("\t", passes(1))

	r.edit(scaled, `{metadata: {labels: {theirs: x}, annotations: {theirs: x}, finalizers: [example.com/theirs]}}`)
	r.edit(scaled, inPod(`containers: [{name: sidecar, image: x}, {name: app, image: drifted}]`))
	r.scale(scaled, 5)
	passes(1)
	live := r.live(scaled)
	for _, path := range []string{"metadata.labels.theirs", "metadata.annotations.theirs", "metadata.finalizers", `pod.containers[?(@.name=="sidecar")]`} {
		row += "\t" + either(show(live, path) != "", "kept", "lost")
	}
	return row + "\t" + either(show(live, "spec.replicas") == "5", "kept", "lost") + "\t" + either(show(live, "app.image") == "app:1", "repaired", "left")
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// TestCompare prints the table of make compare.
func TestCompare(t *testing.T) {
	lines := []string{fmt.Sprintf("%d children\trequests in %d idle passes\tafter a restart\tlabel\tannotation\tfinalizer\tsidecar\treplicas\tdrift", len(family), idlePasses)}
	for _, w := range ways {
		row := w.measure(t)
		lines = append(lines, w.name+"\t"+row)
		if w.name == "child writer" {
			wantEqual(t, "the child writer's row", row, "0\t0\tkept\tkept\tkept\tkept\tkept\trepaired")
		} else if strings.HasPrefix(row, "0") {
			t.Errorf("%s sent nothing when idle", w.name)
		}
	}
	table := tabwriter.NewWriter(t.Output(), 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	must(t, err)
	must(t, table.Flush())
}
