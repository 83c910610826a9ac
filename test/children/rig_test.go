package children

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/statuskit/statuskit/test/apiserver"
	"github.com/statuskit/statuskit/test/children/status/children"
	"github.com/statuskit/statuskit/test/children/status/quiet"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd.yaml") }

const (
	manager = "operator"
	someone = client.FieldOwner("someone")
)

var (
	must = apiserver.Must
	ctx  = context.Background()
	// admin has no cache, and its requests are not counted.
	admin = sync.OnceValue(func() client.Client {
		return get(client.New(apiserver.Config(), client.Options{Scheme: fullScheme}))
	})
)

// A mode is a way for an operator to reach the server.
type mode struct {
	name                      string
	clientGo, stripped, quiet bool
}

var modes = []mode{
	{name: "controller-runtime"},
	{name: "controller-runtime,stripped", stripped: true},
	{name: "client-go", clientGo: true},
	{name: "client-go,stripped", clientGo: true, stripped: true},
	{name: "quiet", quiet: true},
}

// A rig is an operator with a Writer and one owner, in a namespace of its own.
type rig struct {
	mode
	*wire
	t         testing.TB
	namespace string
	owner     client.Object
	scheme    *runtime.Scheme
	config    *rest.Config // goes over the wire
	http      *http.Client
	cache     *cache
	client    client.Client
	writer    *children.Writer
}

var owners atomic.Int64

func newRig(t testing.TB, m mode) *rig {
	r := &rig{mode: m, t: t, wire: &wire{}, namespace: apiserver.Namespace(t), scheme: fullScheme, config: apiserver.Config()}
	r.config.Wrap(r.wrap)
	r.http = get(rest.HTTPClientFor(r.config))
	r.owner = r.newOwner()
	r.restart()
	return r
}

// newOwner returns an owner that is not stored: the server runs no garbage collector.
func (r *rig) newOwner() client.Object {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "owner", UID: types.UID(fmt.Sprint("uid-", owners.Add(1)))}}
}

// restart starts the operator afresh, with a cache that is up to date.
func (r *rig) restart() {
	r.cache = &cache{stripped: r.stripped}
	r.client = r.connect(r.cache)
	r.writer = children.NewWriter(manager)
	if r.clientGo {
		r.writer = children.NewWriter(manager, children.WithScheme(r.scheme))
	}
}

func (r *rig) connect(reader client.Reader) client.Client {
	c := get(client.New(r.config, client.Options{
		Scheme: r.scheme, Mapper: admin().RESTMapper(), HTTPClient: r.http,
		Cache: &client.CacheOptions{Reader: reader, Unstructured: true},
	}))
	if r.quiet {
		return quiet.Wrap(c)
	}
	return c
}

func eachMode(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Parallel()
	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) { test(t, newRig(t, m)) })
	}
}

// place returns a copy of child in the rig's namespace.
func (r *rig) place(child client.Object) client.Object {
	child = clone(child)
	if !strings.HasPrefix(reference(child).GetKind(), "Cluster") {
		child.SetNamespace(cmp.Or(child.GetNamespace(), r.namespace))
	}
	return child
}

// typedClient returns what a generated clientset has for child's kind.
func (r *rig) typedClient(child client.Object) children.TypedClient[client.Object] {
	gvk := reference(child).GroupVersionKind()
	_, isUnstructured := child.(runtime.Unstructured)
	restClient := get(apiutil.RESTClientForGVK(gvk, isUnstructured, false, r.config, serializer.NewCodecFactory(r.scheme), r.http))
	resource := get(admin().RESTMapper().RESTMapping(gvk.GroupKind())).Resource.Resource
	return gentype.NewClient(resource, restClient, metav1.ParameterCodec, child.GetNamespace(), func() client.Object { return emptyLike(child) })
}

// call hands child itself to the Writer.
func (r *rig) call(child client.Object, opts ...children.ApplyOption) (children.Result, error) {
	if r.clientGo {
		return children.ApplyTyped(ctx, r.writer, r.typedClient(child), lister{r.cache, child}, r.owner, child, opts...)
	}
	return r.writer.Apply(ctx, r.client, r.owner, child, opts...)
}

func (r *rig) try(child client.Object, opts ...children.ApplyOption) (children.Result, error) {
	return r.call(r.place(child), opts...)
}

func (r *rig) tryDelete(child client.Object) (children.Result, error) {
	if child = r.place(child); r.clientGo {
		return children.DeleteTyped(ctx, r.writer, r.typedClient(child), lister{r.cache, child}, r.owner, child)
	}
	return r.writer.Delete(ctx, r.client, r.owner, child)
}

// describe prints a result as in "Updated; spec.replicas by someone; metadata.labels.a".
func describe(result children.Result) string {
	parts := []string{string(result.Outcome)}
	for _, revert := range result.Reverted {
		parts = append(parts, strings.TrimSuffix(revert.Path+" by "+revert.Manager, " by "))
	}
	return strings.Join(parts, "; ")
}

// apply expects a result, and returns the requests that it took.
func (r *rig) apply(child client.Object, want string, opts ...children.ApplyOption) (requests string) {
	r.t.Helper()
	r.take()
	result, err := r.try(child, opts...)
	if requests = r.take(); err != nil {
		r.t.Fatalf("%v\nafter %s", err, requests)
	}
	wantEqual(r.t, "the result of "+requests, describe(result), want)
	return requests
}

func (r *rig) delete(child client.Object, want string) (requests string) {
	r.t.Helper()
	r.take()
	result, err := r.tryDelete(child)
	must(r.t, err)
	wantEqual(r.t, "the result", describe(result), want)
	return r.take()
}

// idle expects an Apply to make no request.
func (r *rig) idle(child client.Object, opts ...children.ApplyOption) {
	r.t.Helper()
	wantEqual(r.t, "the requests of an idle pass", r.apply(child, "Unchanged", opts...), "")
}

// settled expects no request, before a restart or after it.
func (r *rig) settled(child client.Object, opts ...children.ApplyOption) {
	r.t.Helper()
	r.idle(child, opts...)
	r.restart()
	r.idle(child, opts...)
}

// learns expects at most one request, which changes nothing, and then none.
func (r *rig) learns(child client.Object, opts ...children.ApplyOption) {
	r.t.Helper()
	if requests := r.apply(child, "Unchanged", opts...); requests != "" && requests != "apply" {
		r.t.Errorf("got the requests %s, want at most one", requests)
	}
	r.idle(child, opts...)
}

// createAs stores child as code without a Writer does, with the rig's owner.
func (r *rig) createAs(name client.FieldOwner, child client.Object) {
	r.t.Helper()
	if child = r.place(child); r.owner != nil {
		must(r.t, controllerutil.SetControllerReference(r.owner, child, fullScheme))
	}
	must(r.t, admin().Create(ctx, child, name))
}

// edit has someone patch child: by a JSON patch if the YAML is a list, else as kubectl patch would.
func (r *rig) edit(child client.Object, patch string) {
	r.t.Helper()
	target, kind := reference(r.place(child)), types.MergePatchType
	if patch[0] == '[' {
		kind = types.JSONPatchType
	} else if builtInScheme.Recognizes(target.GroupVersionKind()) {
		kind = types.StrategicMergePatchType
	}
	must(r.t, admin().Patch(ctx, target, client.RawPatch(kind, toJSON(patch)), someone))
}

// coApply has someone set fields by a forced server-side apply.
func (r *rig) coApply(child client.Object, fields string) {
	r.t.Helper()
	target := reference(r.place(child))
	must(r.t, admin().Patch(ctx, target, client.RawPatch(types.ApplyPatchType, get(json.Marshal(with(target, fields)))), someone, client.ForceOwnership))
}

func (r *rig) editSubresource(child client.Object, subresource, manager, patch string) {
	r.t.Helper()
	must(r.t, admin().SubResource(subresource).Patch(ctx, reference(r.place(child)), client.RawPatch(types.MergePatchType, toJSON(patch)), client.FieldOwner(manager)))
}

func (r *rig) scale(child client.Object, replicas int) {
	r.t.Helper()
	r.editSubresource(child, "scale", "autoscaler", fmt.Sprintf("{spec: {replicas: %d}}", replicas))
}

// remove has someone delete child, past its finalizers.
func (r *rig) remove(child client.Object) {
	r.t.Helper()
	target := reference(r.place(child))
	must(r.t, client.IgnoreNotFound(admin().Delete(ctx, target, client.PropagationPolicy(metav1.DeletePropagationBackground))))
	if r.live(child) != nil {
		r.edit(child, "{metadata: {finalizers: null}}")
	}
}

// live returns the stored child, or nil.
func (r *rig) live(child client.Object) *unstructured.Unstructured {
	r.t.Helper()
	live := reference(r.place(child))
	err := admin().Get(ctx, client.ObjectKeyFromObject(live), live)
	if apierrors.IsNotFound(err) {
		return nil
	}
	must(r.t, err)
	return live
}

// stored checks pairs of a path, as for show, and what the server has there.
func (r *rig) stored(child client.Object, pathsAndValues ...string) {
	r.t.Helper()
	live := r.live(child)
	if live == nil {
		r.t.Fatal("the child is absent")
	}
	for i := 0; i < len(pathsAndValues); i += 2 {
		wantEqual(r.t, "the stored "+pathsAndValues[i], show(live, pathsAndValues[i]), pathsAndValues[i+1])
	}
}

// freeze stops the cache at what the server has now.
func (r *rig) freeze(child client.Object) { r.cache.hold(r.live(child)) }

// webhook has the server rewrite the JSON of child's kind, and waits until it does.
func (r *rig) webhook(child client.Object, rewrite func(*unstructured.Unstructured)) {
	r.t.Helper()
	var called atomic.Bool
	resource := get(admin().RESTMapper().RESTMapping(reference(child).GroupVersionKind().GroupKind())).Resource.Resource
	apiserver.Mutate(r.t, r.namespace, func(data []byte) []byte {
		obj := &unstructured.Unstructured{}
		check(obj.UnmarshalJSON(data))
		called.Store(true)
		rewrite(obj)
		return get(obj.MarshalJSON())
	}, resource)
	apiserver.Eventually(r.t, func() error {
		if err := admin().Create(ctx, r.place(child), client.DryRunAll); !called.Load() {
			return fmt.Errorf("the webhook is not called yet: %v", err)
		}
		return nil
	})
}
