package children

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	networkingconfig "k8s.io/client-go/applyconfigurations/networking/v1"
	"k8s.io/client-go/kubernetes"
	fakeclientset "k8s.io/client-go/kubernetes/fake"
	appslisters "k8s.io/client-go/listers/apps/v1"
	toolscache "k8s.io/client-go/tools/cache"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/statuskit/statuskit/test/apiserver"
	"github.com/statuskit/statuskit/test/children/status/children"
	"github.com/statuskit/statuskit/test/children/status/quiet"
)

// A step is an Apply, after someone's merge patch if there is one.
type step struct {
	edit  string
	child client.Object
	want  string
}

func TestFakeClient(t *testing.T) {
	t.Parallel()
	builder := func() *fake.ClientBuilder { return fake.NewClientBuilder().WithScheme(fullScheme) }
	for name, newClient := range map[string]func() client.Client{
		"plain":          func() client.Client { return builder().Build() },
		"managed fields": func() client.Client { return builder().WithReturnManagedFields().Build() },
		"quiet":          func() client.Client { return quiet.Wrap(builder().Build()) },
	} {
		for _, k := range kinds {
			switch k.name {
			case "NetworkPolicy":
				continue // see TestTheFakeCannotApplyToANetworkPolicy
			case "Secret":
				k.change = `{stringData: null, data: {password: eA==}}` // the fake does not turn stringData into data
			}
			t.Run(name+"/"+k.name, func(t *testing.T) {
				r := &rig{t: t, namespace: "default", client: newClient(), writer: children.NewWriter(manager)}
				r.owner = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "owner"}}
				live := reference(r.place(k.child))
				for i, s := range []step{
					{"", with(k.child, k.extra), "Created"},
					{`{metadata: {annotations: {theirs: x}}}`, with(k.child, k.extra), "Unchanged"},
					{"", k.child, "Updated"},
					{"", with(k.child, k.change), "Updated"},
					{"", k.child, "Updated"},
					{k.change, k.child, "Updated; " + k.path + " by someone"},
					{"", k.child, "Unchanged"},
				} {
					if s.edit != "" {
						must(t, r.client.Patch(ctx, live, client.RawPatch("application/merge-patch+json", toJSON(s.edit)), someone))
					}
					result, err := r.try(s.child)
					must(t, err)
					wantEqual(t, fmt.Sprint("the result of step ", i), describe(result), s.want)
				}
				must(t, r.client.Get(ctx, client.ObjectKeyFromObject(live), live))
				wantEqual(t, "what was dropped", show(live, k.extraAt), "")
				wantEqual(t, "their annotation", show(live, "metadata.annotations.theirs"), "x")

				result, err := r.tryDelete(k.child)
				must(t, err)
				wantEqual(t, "the result", describe(result), "Deleted")
				result, err = r.try(k.child)
				must(t, err)
				wantEqual(t, "the result", describe(result), "Created")

				r.owner.SetName("another")
				_, err = r.try(k.child)
				wantEqual(t, "IsNotOwned", children.IsNotOwned(err), true)
			})
		}
	}
}

// The docs warn of this, which has nothing to do with the Writer.
func TestTheFakeCannotApplyToANetworkPolicy(t *testing.T) {
	t.Parallel()
	err := fake.NewClientBuilder().Build().Apply(ctx, networkingconfig.NetworkPolicy("a", "default"), someone)
	wantError(t, err, "types from the same schema")
}

func TestFakeClientWithAChildAlreadyThere(t *testing.T) {
	t.Parallel()
	r := &rig{t: t, namespace: "default", writer: children.NewWriter(manager)}
	full := with(configMap, `{data: {b: b}}`)
	r.client = fake.NewClientBuilder().WithObjects(r.place(full)).WithReturnManagedFields().Build()
	for _, child := range []client.Object{full, configMapB} {
		result, err := r.try(child)
		must(t, err)
		wantEqual(t, "the result", describe(result), "Updated")
	}
	live := reference(r.place(full))
	must(t, r.client.Get(ctx, client.ObjectKeyFromObject(live), live))
	wantEqual(t, "the data", show(live, "data"), `{"a":"2"}`)
}

// lifeOfADeployment uses a clientset and a lister as they are generated.
func lifeOfADeployment(t *testing.T, kube kubernetes.Interface, namespace string) {
	deployments, w := kube.AppsV1().Deployments(namespace), children.NewWriter(manager)
	store := toolscache.NewIndexer(toolscache.MetaNamespaceKeyFunc, nil)
	lister := appslisters.NewDeploymentLister(store).Deployments(namespace)
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "owner", UID: "uid"}}
	placed := with(deployment, `{metadata: {namespace: `+namespace+`}}`)
	for _, s := range []struct{ change, want string }{
		{`{metadata: {labels: {a: b}}}`, "Created"}, {`{metadata: {labels: {a: b}}}`, "Unchanged"}, {inApp(`image: b`), "Updated"}, {inApp(`image: b`), "Unchanged"},
	} {
		child := with(placed, s.change).(*appsv1.Deployment)
		result, err := children.ApplyTyped(ctx, w, deployments, lister, owner, child)
		must(t, err)
		wantEqual(t, "the result", describe(result), s.want)
		child.Spec.Template.Labels["scribble"] = "x" // must not reach the lister's object

		live, err := deployments.Get(ctx, child.Name, metav1.GetOptions{})
		must(t, err)
		must(t, store.Update(live))
	}
	cached, err := lister.Get("child")
	must(t, err)
	wantEqual(t, "the labels and the image", show(cached, "metadata.labels")+show(cached, "app.image"), "b")

	result, err := children.DeleteTyped(ctx, w, deployments, lister, owner, placed.(*appsv1.Deployment))
	must(t, err)
	wantEqual(t, "the result", describe(result), "Deleted")
}

func TestClientset(t *testing.T) {
	t.Parallel()
	lifeOfADeployment(t, kubernetes.NewForConfigOrDie(apiserver.Config()), apiserver.Namespace(t))
}

func TestFakeClientset(t *testing.T) {
	t.Parallel()
	lifeOfADeployment(t, fakeclientset.NewClientset(), "default")
}

func TestADryRunIsNotRemembered(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	wet, dry := r.client, client.NewDryRunClient(r.client)
	for _, s := range []step{{"", configMap, "Created"}, {"", configMapB, "Updated"}} {
		for _, r.client = range []client.Client{dry, wet} {
			r.apply(s.child, s.want)
		}
	}
	r.client = dry
	r.delete(configMap, "Deleted")
	r.client = wet
	r.apply(configMapB, "Unchanged")
	r.delete(configMap, "Deleted")
}

func TestADryRunOfRecreateEndsAtTheDelete(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	r.apply(job, "Created")
	wet := r.client
	r.client = client.NewDryRunClient(wet)
	r.apply(jobB, "Deleted", recreate)
	r.stored(job, "app.image", "app:1")
	r.client = wet
	r.apply(jobB, "Recreated", recreate)
}

// The rights that the docs name are enough, for every sort of request.
func TestRights(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[1])
	must(t, admin().Create(ctx, r.place(build(&rbacv1.Role{}, `{rules: [{apiGroups: [batch], resources: [jobs], verbs: [get, create, patch, delete]}]}`))))
	must(t, admin().Create(ctx, r.place(build(&rbacv1.RoleBinding{}, `{roleRef: {kind: Role, name: child}, subjects: [{kind: User, name: limited}]}`))))
	config := apiserver.Config()
	config.Impersonate.UserName = "limited"
	r.client = get(client.New(config, client.Options{Mapper: admin().RESTMapper(), Cache: &client.CacheOptions{Reader: r.cache}}))
	apiserver.Eventually(t, func() error { return r.client.Create(ctx, r.place(job), client.DryRunAll) })

	r.apply(with(job, `{metadata: {labels: {a: b}}}`), "Created")
	r.apply(job, "Updated")
	r.apply(jobB, "Recreated", recreate)
	r.delete(job, "Deleted")
}

// Passes follow each other at once, so the informer lags as it does in an operator.
func TestOverARealCache(t *testing.T) {
	t.Parallel()
	for _, m := range []mode{modes[0], modes[1], modes[4]} {
		r := newRig(t, m)
		options := ctrlcache.Options{Mapper: admin().RESTMapper(), DefaultNamespaces: map[string]ctrlcache.Config{r.namespace: {}}}
		if m.stripped {
			options.DefaultTransform = ctrlcache.TransformStripManagedFields()
		}
		informers := get(ctrlcache.New(apiserver.Config(), options))
		stopped := make(chan error, 1)
		go func() { stopped <- informers.Start(t.Context()) }()
		t.Cleanup(func() { must(t, <-stopped) })
		informers.WaitForCacheSync(t.Context())
		r.client = r.connect(informers)

		a, b := with(deployment, inPod(busyPod)), with(deployment, inApp(`image: b`))
		r.apply(a, "Created")
		for range 5 {
			r.apply(b, "Updated")
			r.apply(a, "Updated")
			if requests := r.apply(a, "Unchanged"); requests != "" && requests != "get" {
				t.Errorf("an idle pass made the requests %s", requests)
			}
		}
		r.stored(a, "app.image", "app:1")
	}
}
