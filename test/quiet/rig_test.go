package quiet

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd.yaml") }

var (
	must   = apiserver.Must
	ctx    = context.Background()
	scheme = func() *runtime.Scheme {
		s := runtime.NewScheme()
		if err := new(runtime.SchemeBuilder{clientgoscheme.AddToScheme, v1.AddToScheme}).AddToScheme(s); err != nil {
			panic(err)
		}
		return s
	}()
	mapper = sync.OnceValues(func() (meta.RESTMapper, error) {
		config := apiserver.Config()
		httpClient, err := rest.HTTPClientFor(config)
		if err != nil {
			return nil, err
		}
		return apiutil.NewDynamicRESTMapper(config, httpClient)
	})
)

// A rig is a quiet client over a lagging cache, in a namespace of its own.
type rig struct {
	client.Client
	*wire
	t         testing.TB
	namespace string
	config    *rest.Config // goes over the wire
	cache     *laggingCache
	bare      client.Client // what the quiet client wraps
	other     client.Client // someone else, with no cache
}

func newRig(t testing.TB, opts ...quiet.Option) *rig {
	r := &rig{t: t, wire: &wire{}, namespace: apiserver.Namespace(t), config: apiserver.Config()}
	r.config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) { return r.roundTrip(next, req) })
	})
	r.cache = &laggingCache{objects: map[string]*unstructured.Unstructured{}}
	r.bare = r.connect(r.config, &client.CacheOptions{Reader: r.cache, Unstructured: true})
	r.Client = quiet.Wrap(r.bare, opts...)

	config, others := apiserver.Config(), &wire{}
	config.UserAgent = "other"
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
			defer others.take()
			return others.roundTrip(next, req)
		})
	})
	r.other = r.connect(config, nil)
	return r
}

func (r *rig) options(cached *client.CacheOptions) client.Options {
	m, err := mapper()
	must(r.t, err)
	return client.Options{Scheme: scheme, Mapper: m, Cache: cached}
}

func (r *rig) connect(config *rest.Config, cached *client.CacheOptions) client.Client {
	c, err := client.New(config, r.options(cached))
	must(r.t, err)
	return c
}

// informers starts a real cache, by default of the rig's namespace.
func (r *rig) informers(options cache.Options) cache.Cache {
	options.Scheme, options.Mapper = scheme, r.options(nil).Mapper
	if options.DefaultNamespaces == nil {
		options.DefaultNamespaces = map[string]cache.Config{r.namespace: {}}
	}
	informers, err := cache.New(r.config, options)
	must(r.t, err)
	var running sync.WaitGroup
	running.Go(func() {
		if err := informers.Start(r.t.Context()); err != nil {
			r.t.Error(err)
		}
	})
	r.t.Cleanup(running.Wait)
	informers.WaitForCacheSync(r.t.Context())
	return informers
}

// widget has someone else create a Widget of size 1 in phase A, which the cache shows.
func (r *rig) widget() *v1.Widget {
	w := &v1.Widget{Spec: v1.Spec{Size: 1}}
	r.create(w)
	r.editStatus(w, `{"phase":"A","count":0}`)
	r.sync(w)
	return w
}

func (r *rig) deployment() *appsv1.Deployment {
	labels := map[string]string{"app": "x"}
	d := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "x", Image: "x:1"}}},
		},
	}}
	r.create(d)
	r.editStatus(d, `{"replicas":1}`)
	r.sync(d)
	return d
}

func (r *rig) create(obj client.Object) {
	r.t.Helper()
	obj.SetNamespace(r.namespace)
	obj.SetGenerateName("object-")
	must(r.t, r.other.Create(ctx, obj))
	r.sync(obj)
}

// recreate has someone replace a Widget by another that looks the same.
func (r *rig) recreate(w *v1.Widget) {
	r.t.Helper()
	old := as[v1.Widget](r.t, r.live(w))
	must(r.t, r.other.Delete(ctx, old))
	fresh := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: old.Namespace, Name: old.Name, Annotations: old.Annotations}, Spec: old.Spec}
	must(r.t, r.other.Create(ctx, fresh))
	fresh.Status = old.Status
	must(r.t, r.other.Status().Update(ctx, fresh))
}

// edit has someone else merge a patch into the object that obj names.
func (r *rig) edit(obj client.Object, patch string) {
	r.t.Helper()
	must(r.t, r.other.Patch(ctx, named(obj), merge(patch)))
}

func (r *rig) editStatus(obj client.Object, status string) {
	r.t.Helper()
	must(r.t, r.other.Status().Patch(ctx, named(obj), merge(`{"status":`+status+`}`)))
}

// live returns the stored object, or nil.
func (r *rig) live(obj client.Object) *unstructured.Unstructured {
	r.t.Helper()
	live := named(obj)
	err := r.other.Get(ctx, client.ObjectKeyFromObject(obj), live)
	if apierrors.IsNotFound(err) {
		return nil
	}
	must(r.t, err)
	live.SetResourceVersion(r.versionPrefix + live.GetResourceVersion())
	return live
}

// sync lets the cache catch up on one object.
func (r *rig) sync(obj client.Object) {
	r.t.Helper()
	r.cache.put(cacheKey(kindOf(obj).Kind, client.ObjectKeyFromObject(obj)), r.live(obj))
}

// read gets the object that like names through the client under test, in like's form.
func read[T any, P interface {
	*T
	client.Object
}](r *rig, like P) P {
	r.t.Helper()
	return r.read(like).(P)
}

func (r *rig) read(like client.Object) client.Object {
	r.t.Helper()
	obj := reflect.New(reflect.TypeOf(like).Elem()).Interface().(client.Object)
	obj.GetObjectKind().SetGroupVersionKind(kindOf(like))
	must(r.t, r.Get(ctx, client.ObjectKeyFromObject(like), obj))
	return obj
}

// sent checks the requests since the last check.
func (r *rig) sent(want string) {
	r.t.Helper()
	wantEqual(r.t, "the requests", r.take(), want)
}

func (r *rig) stored(obj client.Object, path, want string) {
	r.t.Helper()
	wantEqual(r.t, "the stored "+path, field(r.live(obj), path), want)
}

// eachForm runs a test on a typed Widget, and on an unstructured one.
func eachForm(t *testing.T, test func(t *testing.T, r *rig, w client.Object)) {
	for name, form := range map[string]func(*v1.Widget) client.Object{
		"typed":        func(w *v1.Widget) client.Object { return w },
		"unstructured": func(w *v1.Widget) client.Object { return named(w) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test(t, r, form(r.widget()))
		})
	}
}

func kindOf(obj runtime.Object) schema.GroupVersionKind {
	gvk, err := apiutil.GVKForObject(obj, scheme)
	if err != nil {
		panic(err)
	}
	return gvk
}

// named returns an unstructured object with obj's kind and name alone.
func named(obj client.Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(kindOf(obj))
	u.SetNamespace(obj.GetNamespace())
	u.SetName(obj.GetName())
	return u
}

func metadataOf(obj client.Object) *metav1.PartialObjectMetadata {
	m := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName()}}
	m.SetGroupVersionKind(kindOf(obj))
	return m
}

func merge(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }

func jsonPatch(patch string) client.Patch { return client.RawPatch(types.JSONPatchType, []byte(patch)) }

func text[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func as[T any](t testing.TB, obj client.Object) *T {
	converted := new(T)
	must(t, json.Unmarshal([]byte(text(obj)), converted))
	return converted
}

// field prints the value at a dotted path, or nothing if there is none.
func field(obj client.Object, path string) string {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	value, found, _ := unstructured.NestedFieldNoCopy(content, strings.Split(path, ".")...)
	if !found {
		return ""
	}
	return fmt.Sprint(value)
}

// with decodes JSON over obj, and returns it.
func with[T client.Object](obj T, change string) T {
	var err error
	if u, ok := client.Object(obj).(*unstructured.Unstructured); ok {
		changed := &unstructured.Unstructured{}
		err = changed.UnmarshalJSON([]byte(`{"kind":"any",` + change[1:]))
		delete(changed.Object, "kind")
		mergeInto(u.Object, changed.Object)
	} else {
		err = json.Unmarshal([]byte(change), obj)
	}
	if err != nil {
		panic(err)
	}
	return obj
}

func mergeInto(dst, src map[string]any) {
	for key, value := range src {
		from, isObject := value.(map[string]any)
		if to, ok := dst[key].(map[string]any); ok && isObject {
			mergeInto(to, from)
		} else {
			dst[key] = value
		}
	}
}

func clone[T client.Object](obj T) T { return obj.DeepCopyObject().(T) }

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantError(t testing.TB, err error, is func(error) bool) {
	t.Helper()
	if err == nil || !is(err) {
		t.Errorf("got the error %v, want another", err)
	}
}

func wantConflict(t testing.TB, err error) {
	t.Helper()
	wantError(t, err, apierrors.IsConflict)
}
