package quiet

// Promise 6: never lost, never the wrong object.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
	"github.com/statuskit/statuskit/test/quiet/status/widgetstatus"
)

func byWriter() verb {
	writer := widgetstatus.NewWriter("writer")
	return verb{name: "generated writer", set: func(c client.Client, obj client.Object, value string) (client.Object, error) {
		w := obj.(*v1.Widget)
		writer.Begin(w)
		w.Status.Phase = value
		return w, writer.Apply(ctx, c, w)
	}}
}

// endsAt sets a value from a copy. That must store it or fail, and must store
// it once the cache has caught up.
func (r *rig) endsAt(v verb, obj client.Object, path, value string) {
	r.t.Helper()
	if _, err := v.set(r, clone(obj), value); err != nil {
		r.sync(obj)
		r.pass(v, obj, value)
	}
	r.stored(obj, path, value)
}

func TestABAEndsAtA(t *testing.T) {
	for path, verbs := range map[string][]verb{"spec.size": specVerbs, "status.phase": statusVerbs} {
		r := newRig(t)
		others := verbs
		if path == "status.phase" {
			others = append(slices.Clone(verbs), byWriter())
		}
		for _, a := range verbs {
			for _, b := range others {
				for _, f := range []fate{delivered, answerLost, requestLost} {
					t.Run(fmt.Sprint(a.name, "/", b.name, "/", f), func(t *testing.T) {
						r.t = t
						w := r.widget()
						r.settle(a, w, "2")
						old := read(r, w)
						r.lose(f)
						_, err := r.try(b, w, "3")
						wantEqual(t, "B succeeded", err == nil, f == delivered)
						r.endsAt(a, old, path, "2")
					})
				}
			}
		}
	}
}

func TestABAEndsAtAWhenBIsNotAnsweredWithTheObject(t *testing.T) {
	for name, b := range map[string]func(*rig, *v1.Widget) error{
		"the scale subresource": func(r *rig, w *v1.Widget) error {
			return r.SubResource("scale").Patch(ctx, w, merge(`{"spec":{"replicas":3}}`), client.WithSubResourceBody(&autoscalingv1.Scale{}))
		},
		"metadata alone": func(r *rig, w *v1.Widget) error { return r.Patch(ctx, metadataOf(w), merge(sized("3"))) },
		"a delete":       func(r *rig, w *v1.Widget) error { return r.Delete(ctx, named(w)) },
		"a delete of all": func(r *rig, _ *v1.Widget) error {
			return r.DeleteAllOf(ctx, &v1.Widget{}, client.InNamespace(r.namespace))
		},
		"a resent patch whose test then fails": func(r *rig, w *v1.Widget) error {
			r.lose(resent)
			err := r.Patch(ctx, w, jsonPatch(`[{"op":"test","path":"/spec/size","value":2},{"op":"add","path":"/spec/size","value":3}]`))
			wantError(r.t, err, apierrors.IsInvalid)
			return nil
		},
		"a panic": func(r *rig, w *v1.Widget) error {
			defer func() { _ = recover() }()
			r.once(func() fate { r.edit(w, sized("3")); panic("after it was stored") })
			return r.Patch(ctx, w, merge(sized("3")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			w := r.widget()
			r.settle(apply, w, "2")
			must(t, b(r, clone(w)))
			r.endsAt(apply, w, "spec.size", "2")

			r.sync(w)
			r.settle(apply, w, "2")
			r.pass(apply, w, "2")
			r.sent("")
		})
	}
}

func TestAnEarlierAnswerDoesNotVouchForALaterLoss(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.settle(mergePatch, w, "1")
	r.Client = quiet.Wrap(afterPatch{r.bare, func() { // between a no-op and its answer
		r.lose(answerLost)
		_, err := r.try(update, w, "2")
		wantEqual(t, "the update succeeded", err == nil, false)
	}})
	must(t, r.Patch(ctx, read(r, w), merge(sized("1"))))
	r.take()
	r.endsAt(statusUpdate, read(r, w), "status.phase", "A")
	r.sent("PUT status, GET status, PUT status")
}

type afterPatch struct {
	client.Client
	then func()
}

func (c afterPatch) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	defer c.then()
	return c.Client.Patch(ctx, obj, patch, opts...)
}

func TestAnswersMayArriveOutOfOrder(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.Client = quiet.Wrap(afterPatch{r.bare, func() {
		r.sync(w)
		r.pass(statusUpdate, w, "B")
	}})
	old := r.pass(mergePatch, w, "2")
	wantEqual(t, "the phase read", read(r, w).Status.Phase, "B")
	r.endsAt(statusUpdate, old, "status.phase", "A")
}

func TestANamespacedClientInsideIsFollowed(t *testing.T) {
	r := newRig(t)
	r.Client = quiet.Wrap(client.NewNamespacedClient(r.bare, r.namespace))
	w := r.widget()
	r.settle(mergePatch, w, "1")
	r.lose(answerLost)
	nameOnly := &v1.Widget{}
	nameOnly.Name = w.Name
	wantEqual(t, "B succeeded", r.Patch(ctx, nameOnly, merge(sized("2"))) == nil, false)
	r.endsAt(mergePatch, read(r, w), "spec.size", "1")
}

// A restore is simulated: versions are high until it, and low after it.
func TestItRecoversFromARestore(t *testing.T) {
	for _, v := range []verb{statusUpdate, statusPatch} {
		for _, want := range []string{"A", "B"} {
			t.Run(v.name+"/"+want, func(t *testing.T) {
				r := newRig(t)
				r.versionPrefix = "9000000"
				w := r.widget()
				synctest.Test(t, func(t *testing.T) {
					r.settle(v, w, "B")
					r.versionPrefix = ""
					r.editStatus(w, `{"phase":"A"}`)
					r.sync(w)
					for start := time.Now(); ; time.Sleep(10 * time.Second) {
						if _, err := r.try(v, w, want); err == nil {
							break
						} else if time.Since(start) > 5*time.Minute {
							t.Fatal(err)
						}
					}
					r.stored(w, "status.phase", want)
					wantEqual(t, "the phase read", read(r, w).Status.Phase, want)
					r.sync(w)
					r.settle(v, w, want)
					r.pass(v, w, want)
					r.sent("")
				})
			})
		}
	}
}

func TestACacheFromBeforeARestoreHidesNoWrite(t *testing.T) {
	r := newRig(t)
	r.versionPrefix = "9000000"
	w := r.widget()
	r.settle(mergePatch, w, "2")
	r.versionPrefix = ""
	r.pass(mergePatch, w, "3")
	r.endsAt(mergePatch, read(r, w), "spec.size", "2")
}

func TestVersionsNeedNotBeNumbers(t *testing.T) {
	r := newRig(t)
	r.versionPrefix = "v"
	w := r.widget()
	r.settle(mergePatch, w, "2")
	r.pass(mergePatch, w, "2")
	r.sent("")
	r.pass(mergePatch, w, "3")
	r.endsAt(mergePatch, read(r, w), "spec.size", "2")
	r.pass(statusUpdate, w, "B")
	r.stored(w, "status.phase", "B")
}

func TestNothingAppliesToAnObjectCreatedAgain(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.settle(apply, w, "1")
		old := r.read(w)
		r.recreate(as[v1.Widget](t, old))
		r.sync(w)
		wantEqual(t, "the UID read", r.read(w).GetUID(), r.live(w).GetUID())
		r.pass(apply, w, "1")
		wantEqual(t, "it was sent", strings.HasSuffix(r.take(), "PATCH"), true)
		r.sync(w)
		wantError(t, r.Status().Update(ctx, old), apierrors.IsConflict)
	})
}

func TestAGeneratedWriterWorksOverIt(t *testing.T) {
	r := newRig(t)
	w, writer := r.widget(), byWriter()
	r.edit(w, sized("2"))
	for _, phase := range []string{"B", "", "B"} {
		r.pass(writer, w, phase)
		r.stored(w, "status.phase", phase)
		wantEqual(t, "the phase read", read(r, w).Status.Phase, phase)
	}
	r.take()
	r.pass(writer, w, "B")
	r.sent("")

	_, err := writer.set(client.NewDryRunClient(r), read(r, w), "C")
	must(t, err)
	r.stored(w, "status.phase", "B")
	r.pass(writer, w, "C")
	r.stored(w, "status.phase", "C")
}

func TestTheLast4096ObjectsAreNeverLost(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.settle(mergePatch, w, "2")
	r.lose(answerLost)
	_, err := r.try(mergePatch, w, "3")
	wantEqual(t, "B succeeded", err == nil, false)

	r.beforeWrite = func() fate { return requestLost } // which it must remember all the same
	for i := range 4095 {
		wantEqual(t, "a lost write succeeded", r.Delete(ctx, r.numbered(i)) == nil, false)
	}
	r.beforeWrite = nil
	r.endsAt(mergePatch, read(r, w), "spec.size", "2")
}
