package quiet

// Promise 7: cheap to keep.

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

// overInformers puts the rig on a real cache.
func (r *rig) overInformers(options cache.Options) cache.Cache {
	informers := r.informers(options)
	var err error
	r.Client, err = quiet.NewClient(r.config, r.options(&client.CacheOptions{Reader: informers, Unstructured: true}))
	must(r.t, err)
	return informers
}

func (r *rig) await(informers cache.Cache, like client.Object) {
	r.t.Helper()
	want := r.live(like).GetResourceVersion()
	apiserver.Eventually(r.t, func() error {
		obj := clone(like)
		if err := informers.Get(ctx, client.ObjectKeyFromObject(like), obj); err != nil || obj.GetResourceVersion() == want {
			return err
		}
		return fmt.Errorf("the cache shows %s, want %s", obj.GetResourceVersion(), want)
	})
}

func TestGoroutinesLoseNoIncrement(t *testing.T) {
	const goroutines, increments = 6, 15
	r := newRig(t)
	w := r.widget()
	r.overInformers(cache.Options{})
	var running sync.WaitGroup
	for i := range goroutines {
		running.Go(func() {
			for n := range increments {
				err := retry.RetryOnConflict(wait.Backoff{Steps: 10_000}, func() error {
					list := &v1.WidgetList{}
					if err := r.List(ctx, list); err != nil {
						return err
					}
					list.Items[0].Status.Count++
					return r.Status().Update(ctx, &list.Items[0])
				})
				if err == nil {
					_, err = mergePatch.set(r, named(w), fmt.Sprint((i+n)%2))
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	r.stored(w, "status.count", fmt.Sprint(goroutines*increments))
}

// A bubble does not end while a goroutine that was started in it lives.
func TestItStartsNoGoroutine(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	synctest.Test(t, func(*testing.T) {
		r.Client = quiet.Wrap(r.bare)
		r.settle(update, w, "2")
		r.edit(w, sized("3"))
		r.pass(statusUpdate, w, "B")
	})
	r.stored(w, "status.phase", "B")
}

func TestItStartsNoInformer(t *testing.T) {
	r, second := newRig(t), newRig(t)
	here, there, secret := r.widget(), second.widget(), &corev1.Secret{}
	r.create(secret)
	r.overInformers(cache.Options{DefaultNamespaces: map[string]cache.Config{r.namespace: {}, second.namespace: {}}})
	read(r, here)
	r.read(metadataOf(secret))

	for range 3 {
		for _, obj := range []client.Object{named(here), metadataOf(here), there, secret} {
			must(t, r.Patch(ctx, obj, merge(`{"metadata":{"labels":{"a":"b"}}}`)))
		}
	}
	apiserver.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		got := strings.ReplaceAll(strings.Join(slices.Compact(slices.Sorted(slices.Values(r.watches))), " "), r.namespace, "here")
		if want := "/api/v1/namespaces/here/secrets /apis/quiet.example.com/v1/namespaces/here/widgets"; got != want {
			return fmt.Errorf("it watches %s, want %s", got, want)
		}
		return nil
	})
}

func TestItLeavesASharedCacheIntact(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.edit(w, `{"metadata":{"labels":{"team":"old"}}}`)
		informers := r.overInformers(cache.Options{DefaultUnsafeDisableDeepCopy: new(true)})
		shared := r.read(w)
		before := text(shared)

		skipped := clone(shared)
		must(t, r.Status().Update(ctx, skipped))
		with(skipped, `{"metadata":{"labels":{"team":"mine"}}}`)
		wantEqual(t, "the cache's object after a skipped write", text(shared), before)

		// The informers see nothing of a write whose answer is made to look newer.
		r.await(informers, w)
		r.versionPrefix = "9"
		must(t, r.Patch(ctx, clone(shared), merge("{}")))
		r.versionPrefix = ""
		wantEqual(t, "the version read", r.read(w).GetResourceVersion(), "9"+shared.GetResourceVersion())
		wantEqual(t, "the version listed", r.listed(w, "metadata.resourceVersion"), "9"+shared.GetResourceVersion())
		cached := clone(w)
		must(t, informers.Get(ctx, client.ObjectKeyFromObject(w), cached))
		wantEqual(t, "the cache's object after reads", text(cached), before)
	})
}

func TestTheConflictStandsIfReadingStatusIsForbidden(t *testing.T) {
	r := newRig(t)
	role := &rbacv1.Role{Rules: []rbacv1.PolicyRule{{APIGroups: []string{v1.GroupVersion.Group}, Resources: []string{"widgets/status"}, Verbs: []string{"update"}}}}
	r.create(role)
	r.create(&rbacv1.RoleBinding{
		RoleRef:  rbacv1.RoleRef{Kind: "Role", Name: role.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "operator"}},
	})
	config := rest.CopyConfig(r.config)
	config.Impersonate.UserName = "operator"
	r.Client = quiet.Wrap(r.connect(config, &client.CacheOptions{Reader: r.cache}))
	w := r.widget()
	apiserver.Eventually(t, func() error { // until the server has seen the role
		_, err := r.try(statusUpdate, w, "B")
		return err
	})
	r.take()
	r.edit(w, sized("2"))
	_, err := r.try(statusUpdate, w, "C")
	wantConflict(t, err)
	r.sent("PUT status, GET status")
}
