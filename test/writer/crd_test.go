package writer

import (
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// withCRDLacking runs test while the Widget CRD lacks the part at path, which
// must be one without which no count can be stored. value is that part's JSON.
func (r *rig) withCRDLacking(path, value string, test func()) {
	probe := r.widget()
	alter := func(operation string, storesCount bool) {
		crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
		crd.SetName("widgets." + v1.GroupVersion.Group)
		patch := fmt.Appendf(nil, `[{"op":%q,"path":"/spec/versions/0/%s","value":%s}]`, operation, path, value)
		must(r.t, r.admin.Patch(r.t.Context(), crd, client.RawPatch(types.JSONPatchType, patch)))
		apiserver.Eventually(r.t, func() error {
			w := changed(r.live(probe), count(1))
			err := r.admin.Status().Update(r.t.Context(), w, client.DryRunAll)
			if stores := err == nil && w.Status.Count == 1; stores != storesCount {
				return fmt.Errorf("the change to the CRD is not in force (%v)", err)
			}
			return nil
		})
	}
	alter("remove", false)
	defer alter("add", true)
	test()
}

func TestAnOldCRDIsNamedAsTheCause(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.updateStatus(r.widget(), phase("A"))
		r.withCRDLacking("schema/openAPIV3Schema/properties/status/properties/count", `{"type":"integer","format":"int64"}`, func() {
			for _, also := range []change{nothing, phase("")} { // a removal may go by another kind of patch
				err := r.apply(writer, begin(writer, cached, count(1), also))
				wantErrorSaying(t, err, "CRD")
				wantErrorSaying(t, err, "count")
				wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
			}
		})
		r.reconcile(writer, cached, count(1))
		wantEqual(t, "the count once the CRD is new", r.live(cached).Status.Count, 1)
	})
}

func TestAMissingSubresourceIsNamedAsTheCause(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		r.withCRDLacking("subresources", `{"status":{}}`, func() {
			for _, w := range []*v1.Widget{begin(writer, cached, count(1)), changed(cached.DeepCopy(), count(1))} {
				err := r.apply(writer, w)
				wantErrorSaying(t, err, "subresource")
				wantEqual(t, "IsNotFound, which callers ignore,", apierrors.IsNotFound(err), false)
			}
		})
	})
}
