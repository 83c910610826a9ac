package writer

import (
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	"github.com/statuskit/statuskit/test/writer/status/budgetstatus"
	"github.com/statuskit/statuskit/test/writer/status/podstatus"
)

// A readiness gate is one condition in a status that the kubelet writes. A
// built-in kind also brings protobuf, and the server's own defaulting.
func TestOwnsAReadinessGateOfAPod(t *testing.T) {
	const gate = "example.com/Registered"
	throughBothClients(t, func(t *testing.T, r *rig) {
		pods := kubernetes.NewForConfigOrDie(apiserver.Config()).CoreV1().Pods(r.namespace)
		cached := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "subject"},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "subject:1"}}},
		}
		must(t, r.admin.Create(t.Context(), cached))
		kubelets := cached.DeepCopy()
		kubelets.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}}
		must(t, r.admin.Status().Update(t.Context(), kubelets))

		writer := podstatus.NewWriter(manager, podstatus.Owns(podstatus.Condition(gate)))
		reconcile := func(change func(*corev1.Pod)) *corev1.Pod {
			t.Helper()
			pod := cached.DeepCopy()
			writer.Begin(pod)
			change(pod)
			must(t, apply[*corev1.Pod, podstatus.TypedClient](r, writer, pods, pod))
			stored := &corev1.Pod{}
			must(t, r.admin.Get(t.Context(), client.ObjectKeyFromObject(pod), stored))
			return stored
		}
		for _, status := range []corev1.ConditionStatus{corev1.ConditionFalse, corev1.ConditionTrue} {
			stored := reconcile(func(pod *corev1.Pod) { podstatus.SetCondition(pod, gate, status, "any reason", "") })
			_, has := podstatus.ConditionSince(stored, gate, status)
			wantEqual(t, "whether the gate is "+string(status), has, true)
			wantEqual(t, "the number of conditions", len(stored.Status.Conditions), 2)
		}
		stored := reconcile(func(pod *corev1.Pod) { podstatus.RemoveCondition(pod, gate) })
		wantEqual(t, "the status", toJSON(t, stored.Status), toJSON(t, kubelets.Status))
	})
}

func TestABuiltInKindLimitsAMessageInBytes(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		budgets := kubernetes.NewForConfigOrDie(apiserver.Config()).PolicyV1().PodDisruptionBudgets(r.namespace)
		budget, err := budgets.Create(t.Context(), &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: "subject"}}, metav1.CreateOptions{})
		must(t, err)
		writer := budgetstatus.NewWriter(manager)
		writer.Begin(budget)
		budgetstatus.SetCondition(budget, "Checked", "True", "Tested", strings.Repeat("€", 20000))
		must(t, apply[*policyv1.PodDisruptionBudget, budgetstatus.TypedClient](r, writer, budgets, budget))
		wantEqual(t, "whether the message is cut to whole characters", budget.Status.Conditions[0].Message == strings.Repeat("€", 32768/3), true)
	})
}

// The server tests a built-in kind as encoding/json writes it, nulls and all.
func TestABuiltInKindWinsARace(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "subject"},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "subject:1"}}},
		}
		must(t, r.admin.Create(t.Context(), pod))
		config := apiserver.Config()
		config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
				r.editMetadata(pod)
				return next.RoundTrip(req)
			})
		})
		pods := kubernetes.NewForConfigOrDie(config).CoreV1().Pods(r.namespace)
		r.connect(config)
		writer := podstatus.NewWriter(manager)
		for _, status := range []corev1.ConditionStatus{corev1.ConditionFalse, corev1.ConditionTrue, corev1.ConditionUnknown} {
			writer.Begin(pod)
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main"}}
			podstatus.SetCondition(pod, "example.com/Gate", status, "", "")
			must(t, apply[*corev1.Pod, podstatus.TypedClient](r, writer, pods, pod))
			wantEqual(t, "the condition", pod.Status.Conditions[0].Status, status)
		}
	})
}
