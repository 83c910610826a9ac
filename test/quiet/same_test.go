package quiet

// Promise 1: the same writes, fewer.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

// anonymous prints an object without what differs between any two.
func anonymous(obj *unstructured.Unstructured) string {
	obj = obj.DeepCopy()
	var managers []string
	for _, entry := range obj.GetManagedFields() {
		managers = append(managers, text([]string{entry.Manager, string(entry.Operation), entry.Subresource, text(entry.FieldsV1)}))
	}
	slices.Sort(managers)
	for _, name := range []string{"name", "namespace", "uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", name)
	}
	return text(obj) + strings.Join(managers, "\n")
}

func TestItStoresWhatTheBareClientStores(t *testing.T) {
	for _, v := range slices.Concat(specVerbs, statusVerbs) {
		t.Run(v.name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, r *rig, w client.Object) {
				answer := r.pass(v, w, "2")
				r.sent(v.request)
				wantEqual(t, "the answer's version", answer.GetResourceVersion(), r.live(w).GetResourceVersion())

				twin := clone(w)
				twin.SetName(r.widget().Name)
				r.Client = r.bare
				r.pass(v, twin, "2")
				r.sent(v.request)
				wantEqual(t, "the stored object", anonymous(r.live(w)), anonymous(r.live(twin)))
			})
		})
	}
}

func TestAWriteIsSentUntilTheCacheShowsAllOwnWrites(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.settle(mergePatch, w, "1")
		r.pass(statusUpdate, w, "B")
		r.pass(statusUpdate, w, "B")
		r.pass(mergePatch, w, "1")
		r.sent("PUT status, PUT status, PATCH")
		r.sync(w)
		r.pass(statusUpdate, w, "B")
		r.pass(mergePatch, w, "1")
		r.sent("")
	})
}

func TestAWriteIsSentWhileAnotherIsUnderWay(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.once(func() fate {
		r.pass(statusUpdate, w, "A")
		return delivered
	})
	r.pass(statusPatch, w, "B")
	r.sent("PATCH status, PUT status")
}

func TestAWriteIsSentIfTheCacheLacksTheObject(t *testing.T) {
	r := newRig(t)
	w := read(r, r.widget())
	must(t, r.other.Delete(ctx, clone(w)))
	r.sync(w)
	wantError(t, r.Status().Update(ctx, w), apierrors.IsNotFound)
}

func TestTheNextPassRepairsWhatTheCacheHadYetToShow(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.settle(mergePatch, w, "1")
		r.edit(w, sized("7"))
		r.pass(mergePatch, w, "1")
		r.sent("")
		r.sync(w)
		r.pass(mergePatch, w, "1")
		r.stored(w, "spec.size", "1")
	})
}

func TestWhatItCannotTellIsPassedOn(t *testing.T) {
	r := newRig(t)
	w := read(r, r.widget())
	type unknown struct{ v1.Widget }
	wantError(t, r.Update(ctx, &unknown{*w}), runtime.IsNotRegisteredError)
	wantError(t, r.Get(ctx, client.ObjectKeyFromObject(w), &unknown{}), runtime.IsNotRegisteredError)
	wantError(t, r.Status().Patch(ctx, clone(w), merge("{")), apierrors.IsBadRequest)
	wantError(t, r.Status().Patch(ctx, clone(w), client.StrategicMergeFrom(w)), apierrors.IsUnsupportedMediaType)

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	wantError(t, r.Status().Update(cancelled, clone(w)), func(err error) bool { return strings.Contains(err.Error(), "canceled") })
}

func TestABodyOfItsOwnIsSent(t *testing.T) {
	r := newRig(t)
	w := read(r, r.widget())
	must(t, r.Status().Update(ctx, w, client.WithSubResourceBody(with(clone(w), inPhase("B")))))
	r.stored(w, "status.phase", "B")
	wantEqual(t, "the phase read", read(r, w).Status.Phase, "B")

	body := client.ApplyConfigurationFromUnstructured(with(named(w), inPhase("C")))
	must(t, r.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(named(w)),
		&client.SubResourceApplyOptions{SubResourceBody: body}, owner, client.ForceOwnership))
	r.stored(w, "status.phase", "C")
	wantEqual(t, "the phase read", read(r, w).Status.Phase, "C")

	scale := &autoscalingv1.Scale{}
	must(t, r.SubResource("scale").Get(ctx, w, scale))
	wantEqual(t, "the scale", scale.Spec.Replicas, 1)
}

func TestDryRunsTeachItNothing(t *testing.T) {
	for _, v := range slices.Concat(specVerbs, statusVerbs) {
		t.Run(v.name, func(t *testing.T) {
			r := newRig(t)
			w := r.widget()
			r.edit(w, `{"spec":{"other":"x"}}`)
			r.sync(w)
			before := text(read(r, w))
			for range 2 {
				_, err := v.set(client.NewDryRunClient(r), read(r, w), "2")
				must(t, err)
				r.sent(v.request)
			}
			wantEqual(t, "the read", text(read(r, w)), before)
			r.pass(statusUpdate, w, "A")
			r.sent("")
			r.pass(v, w, "2")
			r.sent(v.request)
		})
	}
}

func TestADryRunClientIsNotWrapped(t *testing.T) {
	r := newRig(t)
	options := r.options(&client.CacheOptions{Reader: r.cache})
	options.DryRun, options.FieldOwner = new(true), "controller"
	made, err := quiet.NewClient(r.config, options)
	must(t, err)
	for _, r.Client = range []client.Client{made, quiet.Wrap(client.NewDryRunClient(r.bare))} {
		w := r.widget()
		r.edit(w, `{"spec":{"other":"x"}}`)
		r.pass(mergePatch, w, "2")
		wantEqual(t, "the size read", read(r, w).Spec.Size, 1)
	}
}

func TestWrapNewClientKeepsTheManagersOwn(t *testing.T) {
	r := newRig(t)
	var outcomes []quiet.Outcome
	own := func(*rest.Config, client.Options) (client.Client, error) { return r.bare, nil }
	c, err := quiet.WrapNewClient(own, quiet.WithHook(func(_ context.Context, e quiet.Event) {
		outcomes = append(outcomes, e.Outcome)
	}))(nil, client.Options{})
	must(t, err)
	r.Client = c
	w := r.widget()
	r.pass(statusUpdate, w, "B")
	r.sync(w)
	r.pass(statusUpdate, w, "B")
	wantEqual(t, "the outcomes", fmt.Sprint(outcomes), fmt.Sprint([]quiet.Outcome{quiet.OutcomeSent, quiet.OutcomeSkipped}))
}

func TestNewClientReportsBadInput(t *testing.T) {
	c, err := quiet.NewClient(nil, client.Options{})
	if c != nil || err == nil {
		t.Errorf("got %v and %v, want only an error", c, err)
	}
}

func TestWrapKeepsWatch(t *testing.T) {
	r := newRig(t)
	if _, ok := r.Client.(client.WithWatch); ok {
		t.Error("a client that cannot watch claims to")
	}
	bare, err := client.NewWithWatch(r.config, r.options(nil))
	must(t, err)
	r.widget()
	watcher, err := quiet.Wrap(bare).(client.WithWatch).Watch(ctx, &v1.WidgetList{}, client.InNamespace(r.namespace))
	must(t, err)
	defer watcher.Stop()
	wantEqual(t, "the first event", (<-watcher.ResultChan()).Type, watch.Added)
}

func TestTheHookIsToldOfEachWrite(t *testing.T) {
	var told []string
	var w *v1.Widget
	r := newRig(t, quiet.WithHook(func(_ context.Context, e quiet.Event) {
		told = append(told, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s", e.Outcome, e.Verb, e.Subresource, apierrors.ReasonForError(e.Err))), " "))
		wantEqual(t, "the kind", e.Kind, kindOf(w))
		wantEqual(t, "the key", e.Key, client.ObjectKeyFromObject(w))
	}))
	w = r.widget()
	r.pass(statusUpdate, w, "A")
	r.edit(w, sized("2"))
	r.pass(statusUpdate, w, "B")
	r.pass(apply, w, "3")
	must(t, r.Delete(ctx, w))
	wantEqual(t, "the events", strings.Join(told, ", "),
		"skipped update status, sent update status Conflict, retried update status, sent apply, sent delete")
}
