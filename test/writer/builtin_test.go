package writer

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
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
