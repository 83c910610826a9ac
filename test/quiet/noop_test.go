package quiet

// Promise 4: a write that changes nothing is not sent twice.

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

func stripManagedFields(obj *unstructured.Unstructured) { obj.SetManagedFields(nil) }

func TestANoOpIsLeftOutHoweverTheStatusMoves(t *testing.T) {
	for _, v := range specVerbs {
		for _, stripped := range []bool{false, true} {
			t.Run(fmt.Sprint(v.name, "/stripped=", stripped), func(t *testing.T) {
				eachForm(t, func(t *testing.T, r *rig, w client.Object) {
					if stripped {
						r.cache.transform = stripManagedFields
					}
					r.edit(w, `{"spec":{"unknown":"x"}}`)
					r.sync(w)
					r.settle(v, w, "2")
					for _, phase := range []string{"A", "B", "A"} {
						r.editStatus(w, `{"phase":"`+phase+`"}`)
						r.sync(w)
						got := r.pass(v, w, "2")
						r.pass(v, w, "2")
						if sent := r.take(); sent != "" && (sent != "GET" || v.name != apply.name) { // see the next test
							t.Errorf("it sent %s", sent)
						}

						want, err := v.set(r.bare, r.read(w), "2")
						must(t, err)
						r.take()
						if stripped {
							got.SetManagedFields(nil)
							want.SetManagedFields(nil)
						}
						wantEqual(t, "the caller's object", text(got), text(want))
					}
				})
			})
		}
	}
}

func TestAnUnstructuredWriteOverTypedReadsAsksOnlyWhenTheStatusHasMoved(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.settle(apply, w, "2")
	r.pass(apply, w, "2")
	r.sent("")
	r.editStatus(w, `{"unknown":"x"}`)
	r.sync(w)
	for range 2 {
		wantEqual(t, "the unknown field", field(r.pass(apply, w, "2"), "status.unknown"), "x")
	}
	r.sent("GET")
}

func TestAStatusNoOpIsLeftOutUntilTheStatusMoves(t *testing.T) {
	for _, v := range statusVerbs {
		t.Run(v.name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, r *rig, w client.Object) {
				r.settle(v, w, "B")
				r.pass(v, w, "B")
				r.sent("")
				r.editStatus(w, `{"phase":"C"}`)
				r.sync(w)
				r.pass(v, w, "B")
				r.stored(w, "status.phase", "B")
			})
		})
	}
}

func TestANoOpIsSentOnceAfterARestart(t *testing.T) {
	for _, v := range specVerbs {
		t.Run(v.name, func(t *testing.T) {
			r := newRig(t)
			w := r.widget()
			r.settle(v, w, "2")
			r.Client = quiet.Wrap(r.bare)
			for range 3 {
				r.pass(v, w, "2")
			}
			r.sent(v.request)
		})
	}
}

func TestDriftIsRepaired(t *testing.T) {
	for _, v := range specVerbs {
		t.Run(v.name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, r *rig, w client.Object) {
				r.settle(v, w, "2")
				r.edit(w, sized("7"))
				r.sync(w)
				r.pass(v, w, "2")
				r.stored(w, "spec.size", "2")
			})
		})
	}
}

func TestAnOutdatedVersionIsPassedOn(t *testing.T) {
	for _, v := range specVerbs {
		if v.locked {
			t.Run(v.name, func(t *testing.T) {
				r := newRig(t)
				w := r.widget()
				r.settle(v, w, "2")
				old := read(r, w)
				r.editStatus(w, `{"phase":"B"}`)
				r.sync(w)
				_, err := v.set(r, old, "2")
				wantConflict(t, err)
			})
		}
	}
}

func TestATypedApplyIsLeftOut(t *testing.T) {
	r := newRig(t)
	d := read(r, r.deployment())
	applied := func(c client.Client) string {
		config := appsv1ac.Deployment(d.Name, d.Namespace).WithSpec(appsv1ac.DeploymentSpec().WithReplicas(3))
		must(t, c.Apply(ctx, config, owner, client.ForceOwnership))
		r.sync(d)
		return text(config)
	}
	applied(r)
	applied(r)
	r.take()
	r.editStatus(d, `{"replicas":3}`)
	r.sync(d)
	got := applied(r)
	r.sent("")
	wantEqual(t, "the configuration", got, applied(r.bare))
}

// The server's defaults make the comparison in CreateOrUpdate fail on every pass.
func TestAWholeSpecOverDefaultsIsLeftOut(t *testing.T) {
	r := newRig(t)
	d := r.deployment()
	for replicas := range 4 {
		r.editStatus(d, fmt.Sprintf(`{"replicas":%d}`, replicas))
		r.sync(d)
		_, err := controllerutil.CreateOrUpdate(ctx, r, d, func() error {
			d.Spec.Template.Spec = corev1.PodSpec{Containers: []corev1.Container{{Name: "x", Image: "x:1"}}}
			return nil
		})
		must(t, err)
		wantEqual(t, "the default", d.Spec.Template.Spec.RestartPolicy, corev1.RestartPolicyAlways)
	}
	r.sent("PUT")
}

func TestAnObjectBuiltAfreshIsLeftOut(t *testing.T) {
	r := newRig(t)
	s := &corev1.Service{Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}}}
	r.create(s)
	read(r, s)
	for i := range 4 { // with neither a version nor the status
		r.editStatus(s, fmt.Sprintf(`{"loadBalancer":{"ingress":[{"hostname":"host%d"}]}}`, i))
		r.sync(s)
		fresh := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name, GenerateName: s.GenerateName}, Spec: s.Spec}
		must(t, r.Update(ctx, fresh))
		wantEqual(t, "the host", fresh.Status.LoadBalancer.Ingress[0].Hostname, fmt.Sprint("host", i))
	}
	r.sent("PUT")
}

func TestOtherOptionsMakeAnotherWrite(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.settle(apply, w, "1")
	config := client.ApplyConfigurationFromUnstructured(with(named(w), sized("1")))
	must(t, r.Apply(ctx, config, client.FieldOwner("second"), client.ForceOwnership))
	r.sent("PATCH")
}

func TestAnApplyTakesBackItsFields(t *testing.T) {
	for _, transform := range []func(*unstructured.Unstructured){nil, stripManagedFields} {
		r := newRig(t)
		r.cache.transform = transform
		w := named(r.widget())
		r.settle(apply, w, "2")
		r.edit(w, `{"metadata":{"managedFields":[{"manager":"x","operation":"Update","apiVersion":"quiet.example.com/v1","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{"f:size":{}}}}]}}`)
		r.sync(w)
		r.pass(apply, w, "2")
		r.sent("PATCH")
	}
}

func TestAnUpdateOfManagedFieldsIsSent(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.settle(update, w, "1")
	w = read(r, w)
	w.ManagedFields = []metav1.ManagedFieldsEntry{{}}
	must(t, r.Update(ctx, w))
	r.stored(w, "metadata.managedFields", "")
}

func TestAJSONPatchThatTestsTheStatusFollowsIt(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	patch := jsonPatch(`[{"op":"test","path":"/status/phase","value":"A"}]`)
	for range 2 {
		must(t, r.Patch(ctx, read(r, w), patch))
	}
	r.sent("PATCH")
	r.editStatus(w, `{"phase":"B"}`)
	r.sync(w)
	wantError(t, r.Patch(ctx, read(r, w), patch), apierrors.IsInvalid)
}

func TestAPatchThatChangesSomethingEachTimeIsSentEachTime(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.edit(w, `{"spec":{"unknown":[]}}`)
	for range 3 {
		r.sync(w)
		must(t, r.Patch(ctx, read(r, w), jsonPatch(`[{"op":"add","path":"/spec/unknown/-","value":1}]`)))
	}
	r.stored(w, "spec.unknown", "[1 1 1]")
}

func TestStatusIsContentWithNoSubresource(t *testing.T) {
	for _, v := range []verb{
		{set: func(c client.Client, obj client.Object, value string) (client.Object, error) {
			return obj, c.Update(ctx, with(obj, inPhase(value)))
		}},
		{set: func(c client.Client, obj client.Object, value string) (client.Object, error) {
			return obj, c.Patch(ctx, obj, merge(inPhase(value)))
		}},
	} {
		r := newRig(t)
		r.cache.transform = stripManagedFields
		plain := &v1.Plain{}
		r.create(plain)
		r.settle(v, plain, "A")
		r.pass(v, plain, "A")
		r.sent("")
		r.pass(v, plain, "B")
		r.stored(plain, "status.phase", "B")

		r.sync(plain)
		r.settle(v, plain, "B")
		r.edit(plain, inPhase("C"))
		r.sync(plain)
		r.pass(v, plain, "B")
		r.stored(plain, "status.phase", "B")
	}
}

func TestTheLastFinalizerIsNoNoOp(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.edit(w, `{"metadata":{"finalizers":["example.com/last"]}}`)
	must(t, r.other.Delete(ctx, w))
	r.sync(w)
	before, patch := read(r, w), merge(`{"metadata":{"finalizers":null}}`)
	after := clone(before)
	must(t, r.Patch(ctx, after, patch))
	wantEqual(t, "the version in the answer", after.ResourceVersion, before.ResourceVersion)

	wantError(t, r.Status().Update(ctx, read(r, w)), apierrors.IsNotFound)
	wantError(t, r.Patch(ctx, read(r, w), patch), apierrors.IsNotFound)
}

func TestALessonLastsAnHour(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	synctest.Test(t, func(*testing.T) {
		for minute := range 121 {
			r.pass(update, w, "1")
			if minute%60 == 0 {
				r.sent("PUT")
			}
			r.sent("")
			time.Sleep(time.Minute)
		}
	})
}

func TestAClusterScopedObjectIgnoresANamespace(t *testing.T) {
	r := newRig(t)
	role := &rbacv1.ClusterRole{}
	r.create(role)
	label := func(namespace, value string) {
		obj := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: role.Name}}
		read(r, obj)
		_ = r.Patch(ctx, obj, merge(`{"metadata":{"labels":{"a":"`+value+`"}}}`)) // the requests tell
	}
	for _, namespace := range []string{"", "one", "two"} {
		label(namespace, "A")
		r.sync(role)
	}
	r.sent("PATCH, PATCH")
	r.lose(answerLost)
	label("three", "B")
	label("", "A")
	r.stored(role, "metadata.labels.a", "A")
}

func TestWhatTheReadsDoNotShowIsSent(t *testing.T) {
	patch := merge(`{"spec":{"other":"mine"}}`)
	for name, prepare := range map[string]func(*rig, *v1.Widget) client.Object{
		"a kind never read":   func(_ *rig, w *v1.Widget) client.Object { return w },
		"read as metadata":    func(r *rig, w *v1.Widget) client.Object { r.read(metadataOf(w)); return w },
		"a write of metadata": func(r *rig, w *v1.Widget) client.Object { return r.read(metadataOf(read(r, w))) },
		"a filtering cache": func(r *rig, w *v1.Widget) client.Object {
			r.cache.transform = func(*unstructured.Unstructured) { clear(r.cache.objects) }
			return read(r, w)
		},
		"a transforming cache": func(r *rig, w *v1.Widget) client.Object {
			r.cache.transform = func(obj *unstructured.Unstructured) { unstructured.RemoveNestedField(obj.Object, "spec", "other") }
			return read(r, w)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			obj := prepare(r, r.widget())
			for range 3 {
				must(t, r.Patch(ctx, obj, patch))
				r.sync(obj)
			}
			r.sent("PATCH, PATCH, PATCH")
		})
	}
}

func TestAChangingWriteCostsNoReadWithoutACache(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		r.Client = quiet.Wrap(r.connect(r.config, nil))
		r.pass(update, w, "2")
		r.pass(statusUpdate, w, "B")
		r.sent("GET, PUT, GET, PUT status")
	})
}
