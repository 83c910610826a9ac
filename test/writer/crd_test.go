package writer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// statusSchema is where a CRD describes the status.
const statusSchema = "/spec/versions/0/schema/openAPIV3Schema/properties/status"

// alterCRD applies a JSON patch to a CRD, and waits until it is in force.
// The function that it returns undoes that, as does the end of the test.
func (r *rig) alterCRD(resource, format string, args ...any) (undo func()) {
	r.t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	must(r.t, r.admin.Get(r.t.Context(), client.ObjectKey{Name: resource + "." + v1.GroupVersion.Group}, crd))
	alter := func(operations string) {
		// The server swaps a whole schema at once, so a new default shows that it has.
		ctx, stamp := context.Background(), serial.Add(1)
		patch := fmt.Appendf(nil, `[%s, {"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/stamp","value":{"type":"integer","default":%d}}]`, operations, stamp)
		must(r.t, r.admin.Patch(ctx, crd.DeepCopy(), client.RawPatch(types.JSONPatchType, patch)))
		must(r.t, wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			probe := untyped(&v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "probe"}})
			probe.SetKind(crd.Spec.Names.Kind)
			err := r.admin.Create(ctx, probe, client.DryRunAll)
			return err == nil && probe.Object["stamp"] == stamp, nil
		}))
	}
	alter(fmt.Sprintf(format, args...))
	undo = sync.OnceFunc(func() {
		alter(`{"op":"replace","path":"/spec/versions","value":` + toJSON(r.t, crd.Spec.Versions) + `}`)
	})
	r.t.Cleanup(undo)
	return undo
}

func TestAnOldCRDIsNamedAsTheCause(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.updateStatus(r.widget(), phase("A"))
		upgrade := r.alterCRD("widgets", `{"op":"remove","path":"%s/properties/count"}`, statusSchema)
		for _, also := range []change{nothing, phase("")} { // a removal may go by another kind of patch
			err := r.apply(writer, begin(writer, cached, count(1), also))
			wantErrorSaying(t, err, "CRD")
			wantErrorSaying(t, err, "count")
			wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
		}
		upgrade()
		r.reconcile(writer, cached, count(1))
		wantEqual(t, "the count once the CRD is new", r.live(cached).Status.Count, 1)
	})
}

func TestAMissingSubresourceIsNamedAsTheCause(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		r.alterCRD("widgets", `{"op":"remove","path":"/spec/versions/0/subresources"}`)
		for _, w := range []*v1.Widget{begin(writer, cached, count(1)), changed(cached.DeepCopy(), count(1))} {
			err := r.apply(writer, w)
			wantErrorSaying(t, err, "subresource")
			wantEqual(t, "IsNotFound, which callers ignore,", apierrors.IsNotFound(err), false)
		}
	})
}

// wantPatchOnly checks that a Writer gets round an apply that fails, and remembers to.
func (r *rig) wantPatchOnly(cached *v1.Widget, first change) {
	r.t.Helper()
	// A slow server must not look like a cache that stays behind.
	now := time.Now()
	writer, told := hooked(r.t, widgetstatus.WithClock(func() time.Time { return now }))
	r.reconcile(writer, cached, first, mark("Ready", "True"))
	wantEqual(r.t, "the requests of the first write", strings.Join(r.requests(), " "), "PATCH GET PATCH")
	told("written Ready:>True")
	w := r.reconcile(writer, cached, count(1))
	r.wantRequests(1)
	told("written")
	wantStatus(r.t, r.live(cached).Status, w.Status)
	wantEqual(r.t, "the count", w.Status.Count, 1)
}

func TestWorksOnAnObjectFromARemovedVersion(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		remove := r.alterCRD("widgets", `{"op":"copy","from":"/spec/versions/0","path":"/spec/versions/1"},
			{"op":"add","path":"/spec/versions/1/name","value":"v1alpha1"}, {"op":"add","path":"/spec/versions/1/storage","value":false}`)
		cached := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "old"}}
		old := untyped(cached)
		old.SetAPIVersion(v1.GroupVersion.Group + "/v1alpha1")
		old.Object["spec"] = map[string]any{"size": int64(1)}
		apiserver.Eventually(t, func() error { return r.admin.Create(t.Context(), old) })
		remove()
		r.wantPatchOnly(r.live(cached), phase("A"))
	})
}

func TestWorksOnASpecThatNoLongerFits(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		created := r.widget()
		r.editSpec(created)
		r.alterCRD("widgets", `{"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size","value":{"type":"string"}}`)
		r.wantPatchOnly(r.live(created), phase("A"))
	})
}

func TestWorksOnAListTooLargeForItsManagedFields(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		r.wantPatchOnly(r.widget(), func(w *v1.Widget) {
			for i := range 3500 {
				w.Status.Members = append(w.Status.Members, v1.Member{Name: fmt.Sprintf("%0200d", i), Zone: "z"})
			}
		})
	})
}

func TestWorksUnderAWebhookThatRewritesTheStatus(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		apiserver.Mutate(t, r.namespace, func(object []byte) []byte {
			return bytes.ReplaceAll(object, []byte(`"given"`), []byte(`"rewritten"`))
		}, "widgets/status")
		given := func(w *v1.Widget) {
			w.Status.Names, w.Status.Tags, w.Status.Notes = []string{"a", "given"}, []string{"given"}, map[string]string{"given": "x"}
			w.Status.Members = []v1.Member{{Name: "given", Zone: "z"}}
		}
		apiserver.Eventually(t, func() error {
			if names := r.updateStatus(r.widget(), given).Status.Names; names[1] == "given" {
				return errors.New("the webhook is not in force")
			}
			return nil
		})
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		for _, also := range []change{phase("A"), nothing, phase("")} {
			w := r.reconcile(writer, cached, given, also)
			r.wantRequests(1)
			wantStatus(t, w.Status, r.live(cached).Status)
			wantEqual(t, "the names", toJSON(t, w.Status.Names), `["a","rewritten"]`)
		}
	})
}

func TestWorksOnDuplicatesFromBeforeAListHadKeys(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		upgrade := r.alterCRD("widgets", `{"op":"remove","path":"%[1]s-type"}, {"op":"remove","path":"%[1]s-map-keys"}`, statusSchema+"/properties/members/x-kubernetes-list")
		w := r.widget()
		r.patchStatus(w, `{"members":[{"name":"a","zone":"z"},{"name":"a","zone":"z"}]}`)
		upgrade()
		r.reconcile(widgetstatus.NewWriter(manager), r.live(w), phase("A"))
		wantStatus(t, r.live(w).Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "A", Members: []v1.Member{{Name: "a", Zone: "z"}, {Name: "a", Zone: "z"}}})
	})
}
