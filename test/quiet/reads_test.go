package quiet

// Promise 2: reads show its own writes.

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

// listed prints one field of each Widget in a list of the same form as like.
func (r *rig) listed(like client.Object, path string, opts ...client.ListOption) string {
	r.t.Helper()
	var list client.ObjectList = &v1.WidgetList{}
	switch like.(type) {
	case *unstructured.Unstructured:
		list = &unstructured.UnstructuredList{}
	case *metav1.PartialObjectMetadata:
		list = &metav1.PartialObjectMetadataList{}
	}
	list.GetObjectKind().SetGroupVersionKind(v1.GroupVersion.WithKind("WidgetList"))
	must(r.t, r.List(ctx, list, opts...))
	var values []string
	must(r.t, meta.EachListItem(list, func(item runtime.Object) error {
		values = append(values, field(item.(client.Object), path))
		return nil
	}))
	return strings.Join(values, " ")
}

func TestReadsShowEachVerbWithNoRequest(t *testing.T) {
	for _, v := range slices.Concat(specVerbs, statusVerbs) {
		t.Run(v.name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, r *rig, w client.Object) {
				r.pass(v, w, "2")
				r.take()
				version := r.live(w).GetResourceVersion()
				for _, like := range []client.Object{w, &v1.Widget{ObjectMeta: metadataOf(w).ObjectMeta}, metadataOf(w)} {
					shown := r.read(like)
					wantEqual(t, "the version listed", r.listed(like, "metadata.resourceVersion"), version)
					r.sync(w)
					wantEqual(t, "the read", text(shown), text(r.read(like)))
					r.cache.objects[cacheKey("Widget", client.ObjectKeyFromObject(w))].SetResourceVersion("1")
				}
				r.sent("")
			})
		})
	}
}

func TestANewerReadWins(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.pass(update, w, "2")
		r.edit(w, sized("3"))
		r.sync(w)
		wantEqual(t, "the size", field(r.read(w), "spec.size"), "3")
	})
}

func TestAnAnswerLastsAMinute(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r.pass(update, w, "2")
		wantEqual(t, "the size", read(r, w).Spec.Size, 2)
		wantEqual(t, "the wait", time.Since(start), 0)
		time.Sleep(time.Minute)
		wantEqual(t, "the size after a minute", read(r, w).Spec.Size, 2)
		time.Sleep(time.Second)
		wantEqual(t, "the size after that", read(r, w).Spec.Size, 1)
	})
}

func TestAnAnswerOutlivesALiveReadThatShowsIt(t *testing.T) {
	r := newRig(t)
	r.Client = quiet.Wrap(r.connect(r.config, &client.CacheOptions{Reader: r.cache}))
	w := r.widget()
	r.pass(statusUpdate, w, "B")
	wantEqual(t, "the live read", field(r.read(named(w)), "status.phase"), "B")
	wantEqual(t, "the cached read", read(r, w).Status.Phase, "B")
}

func TestAnAnswerGivesNoMoreThanItHolds(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.edit(w, `{"spec":{"unknown":"x"}}`)
	r.sync(w)
	r.pass(mergePatch, w, "2")
	must(t, r.Patch(ctx, metadataOf(w), merge(`{"metadata":{"labels":{"a":"b"}}}`)))
	r.take()

	wantEqual(t, "the metadata's label", r.read(metadataOf(w)).GetLabels()["a"], "b")
	wantEqual(t, "the typed spec", read(r, w).Spec, v1.Spec{Size: 2})
	wantEqual(t, "the unknown field", field(r.read(named(w)), "spec.unknown"), "x")
	r.sent("")
}

func TestAWriteShowsInAnotherAPIVersion(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	v2 := named(w)
	v2.SetAPIVersion("quiet.example.com/v2")
	r.pass(mergePatch, v2, "2")
	for range 2 {
		wantEqual(t, "the size", read(r, w).Spec.Size, 2)
	}
	r.sent("PATCH, GET")
}

func TestATypedApplyShowsOnlyWhatWasStored(t *testing.T) {
	r := newRig(t)
	d := r.deployment()
	config := func() *appsv1ac.DeploymentApplyConfiguration {
		return appsv1ac.Deployment(d.Name, d.Namespace).WithSpec(appsv1ac.DeploymentSpec().WithReplicas(3)).
			WithStatus(appsv1ac.DeploymentStatus().WithReadyReplicas(9)) // which the server ignores
	}
	got, want := config(), config()
	must(t, r.Apply(ctx, got, owner, client.ForceOwnership))
	must(t, r.bare.Apply(ctx, want, owner, client.ForceOwnership))
	wantEqual(t, "the configuration", text(got), text(want))

	shown := read(r, d)
	wantEqual(t, "the replicas", *shown.Spec.Replicas, 3)
	wantEqual(t, "the ready replicas", shown.Status.ReadyReplicas, 0)
}

func TestListsKeepToTheirSelectors(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.edit(w, `{"metadata":{"labels":{"team":"old"}}}`)
		r.sync(w)
		must(t, r.Patch(ctx, r.read(w), merge(`{"metadata":{"labels":{"team":"new"}}}`)))
		r.pass(statusUpdate, w, "B")

		wantEqual(t, "by any team", r.listed(w, "status.phase", client.HasLabels{"team"}), "B")
		wantEqual(t, "by the old team", r.listed(w, "status.phase", client.MatchingLabels{"team": "old"}), "")
		wantEqual(t, "by the new team", r.listed(w, "status.phase", client.MatchingLabels{"team": "new"}), "")
		wantEqual(t, "by a raw selector", r.listed(w, "status.phase", &client.ListOptions{Raw: &metav1.ListOptions{LabelSelector: "team=old"}}), "")
		wantEqual(t, "by a field", r.listed(w, "status.phase", client.MatchingFields{"status.phase": "A"}), "A")
	})
}

func TestACreatedObjectIsGotButNotListed(t *testing.T) {
	for name, create := range map[string]func(*rig, *v1.Widget) error{
		"create": func(r *rig, w *v1.Widget) error { return r.Create(ctx, w) },
		"apply":  func(r *rig, w *v1.Widget) error { _, err := apply.set(r, w, "1"); return err },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "new"}, Spec: v1.Spec{Size: 1}}
			synctest.Test(t, func(t *testing.T) {
				must(t, create(r, w))
				wantEqual(t, "the size", read(r, w).Spec.Size, 1)
				wantEqual(t, "the list", r.listed(w, "metadata.name"), "")
				time.Sleep(time.Minute + time.Second) // by when a cache that lacks it filters it out
				wantError(t, r.Get(ctx, client.ObjectKeyFromObject(w), w), apierrors.IsNotFound)
			})
		})
	}
}

func TestADeletedObjectIsNotBroughtBack(t *testing.T) {
	r := newRig(t)
	for _, deleter := range []client.Client{r, r.other} {
		w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, GenerateName: "new-"}}
		must(t, r.Create(ctx, w))
		must(t, deleter.Delete(ctx, w))
		wantError(t, r.Get(ctx, client.ObjectKeyFromObject(w), w), apierrors.IsNotFound)
	}
}

// An operator's get-or-create meets no AlreadyExists, and makes a deleted child again.
func TestGetOrCreateAheadOfTheCache(t *testing.T) {
	r := newRig(t)
	child := func() *v1.Widget {
		return &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "child"}}
	}
	ensure := func() {
		if err := r.Get(ctx, client.ObjectKeyFromObject(child()), child()); apierrors.IsNotFound(err) {
			must(t, r.Create(ctx, child()))
		} else {
			must(t, err)
		}
	}
	ensure()
	ensure()
	r.sent("POST, GET")
	must(t, r.other.Delete(ctx, child()))
	ensure()
	r.sent("GET, POST")
}

func TestAnObjectThatLeftTheCacheIsNotBroughtBack(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.pass(apply, w, "2")
	clear(r.cache.objects)
	wantError(t, r.Get(ctx, client.ObjectKeyFromObject(w), w), apierrors.IsNotFound)
	r.sent("PATCH")
}

func TestACreatedObjectHidesTheOneWhoseNameItTook(t *testing.T) {
	r := newRig(t)
	old := r.widget()
	must(t, r.Delete(ctx, old))
	w := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: old.Name}}
	must(t, r.Create(ctx, w))
	wantEqual(t, "the UID", read(r, w).UID, w.UID)
}

func TestAReadSharesNothingWithAnAnswer(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		with(r.pass(update, w, "2"), sized("3"))
		with(r.read(w), sized("4"))
		wantEqual(t, "the size", field(r.read(w), "spec.size"), "2")
	})
}

func TestReadsShowWritesWhoseAnswersDidNotFit(t *testing.T) {
	r := newRig(t)
	var widgets []*v1.Widget
	for i := range 30 {
		w := r.widget()
		must(t, r.Patch(ctx, w, merge(fmt.Sprintf(`{"spec":{"size":2,"other":"%01000000d"}}`, i))))
		widgets = append(widgets, w)
	}
	r.take()
	wantEqual(t, "the size", read(r, widgets[0]).Spec.Size, 2)
	r.sent("GET")
}
