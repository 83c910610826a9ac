package children

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/statuskit/statuskit/test/apiserver"
	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 10: cheap to keep. Every test in a stripped mode is about it too.

func TestConcurrentUse(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		var workers sync.WaitGroup
		for worker := range 6 {
			workers.Go(func() {
				for pass := range 4 {
					child := with(configMap, fmt.Sprintf(`{metadata: {name: c%d}, data: {w%d: "%d"}}`, worker%2, worker, pass))
					if result, err := r.try(child); err != nil || result.Reverted != nil {
						t.Errorf("got %+v and the error %v", result, err)
					}
				}
			})
		}
		workers.Wait()
		for _, name := range []string{"c0", "c1"} {
			wantEqual(t, "the number of keys", len(r.live(with(configMap, `{metadata: {name: `+name+`}}`)).Object["data"].(map[string]any)), 2)
		}
	})
}

// A bubble fails if a goroutine outlives it.
func TestNoGoroutinesAndNoWaitPastTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		c := interceptor.NewClient(fake.NewClientBuilder().Build(), interceptor.Funcs{
			Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
				<-release
				return c.Patch(ctx, obj, patch, opts...)
			},
		})
		w := children.NewWriter(manager)
		go func() {
			if _, err := w.Apply(ctx, c, nil, clone(configMap)); err != nil {
				t.Error(err)
			}
		}()
		synctest.Wait()

		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, err := w.Apply(short, c, nil, clone(configMap))
		wantEqual(t, "whether the second call timed out", errors.Is(err, context.DeadlineExceeded), true)
		close(release)
	})
}

// An answerSpy points weakly at the object into which the last write was decoded.
type answerSpy struct {
	client.Client
	answer weak.Pointer[corev1.ConfigMap]
}

func (s *answerSpy) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	s.answer = weak.Make(obj.(*corev1.ConfigMap))
	return s.Client.Patch(ctx, obj, patch, opts...)
}

func TestNoCopyOnceTheCacheHasCaughtUp(t *testing.T) {
	r := newRig(t, modes[0])
	spy := &answerSpy{Client: r.client}
	r.client = spy
	r.apply(configMap, "Created")
	runtime.GC()
	wantEqual(t, "whether the answer is kept at first", spy.answer.Value() != nil, true)
	r.idle(configMap)
	runtime.GC()
	wantEqual(t, "the answer", spy.answer.Value(), nil)
	runtime.KeepAlive(r.writer)
}

func TestNothingAddedDependsOnASecretsValues(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, child := range []client.Object{secret, untyped("v1", "Secret", `{stringData: {password: one}}`)} {
			r.apply(child, "Created")
			before := r.live(child)
			r.apply(with(child, `{stringData: {password: another}}`), "Updated")
			after := r.live(child)
			if !maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || len(after.GetLabels()) > 0 {
				t.Errorf("the metadata went from %s to %s", show(before, "metadata"), show(after, "metadata"))
			}
			r.remove(child)
		}
	})
}

// denySecrets has the server refuse Secrets with the key "denied", and quote their data.
func (r *rig) denySecrets() {
	name := `{metadata: {name: ` + r.namespace + `}}`
	for _, obj := range []client.Object{
		with(build(&admissionv1.ValidatingAdmissionPolicy{}, name), `{spec: {
			matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [secrets]}]},
			validations: [{expression: "request.operation == 'DELETE' || !('denied' in object.data)", reason: Forbidden, messageExpression: "'weak: ' + object.data.password"}]}}`),
		with(build(&admissionv1.ValidatingAdmissionPolicyBinding{}, name), `{spec: {policyName: `+r.namespace+`, validationActions: [Deny],
			matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+r.namespace+`}}}}}`),
	} {
		must(r.t, admin().Create(ctx, obj))
	}
	apiserver.Eventually(r.t, func() error {
		err := admin().Create(ctx, r.place(with(secret, `{stringData: {denied: x}}`)), client.DryRunAll)
		if !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), "weak: ") {
			return fmt.Errorf("the policy is not in force yet: %v", err)
		}
		return nil
	})
}

func TestNoErrorShowsASecretsValues(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	r.denySecrets()
	r.apply(with(secret, `{immutable: true}`), "Created")
	const value = "hunter2-two"
	for cause, child := range map[string]client.Object{
		"immutable":              with(secret, `{immutable: true, stringData: {password: `+value+`}}`),
		"403":                    with(secret, `{metadata: {name: b}, stringData: {denied: x, password: `+value+`}}`),
		".dockerconfigjson":      with(secret, `{metadata: {name: c}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: `+value+`}}`),
		"data.a is not a string": untyped("v1", "Secret", `{metadata: {name: d}, data: {a: [`+value+`]}}`),
		"the server answered":    untyped("v1", "Secret", `{metadata: {name: e}, data: {a: `+value+`}}`),
	} {
		_, err := r.try(child)
		wantError(t, err, cause)
		for ; err != nil; err = errors.Unwrap(err) {
			if text := fmt.Sprintf("%v %#v", err, err); strings.Contains(text, "hunter2") || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte("hunter"))) {
				t.Errorf("the error shows a value: %s", text)
			}
		}
	}

	// An error that comes before the server looks at the content keeps its words.
	r.owner = nil
	_, err := r.try(with(secret, `{metadata: {namespace: missing}}`))
	wantError(t, err, `namespaces "missing" not found`)
}
