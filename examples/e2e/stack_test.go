package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/statuskit/statuskit/examples/internal/operatortest"
	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
	"github.com/statuskit/statuskit/examples/stack/controller"
	"github.com/statuskit/statuskit/examples/stack/controller/status/stackstatus"
	"github.com/statuskit/statuskit/test/apiserver"
)

// The states of a Deployment with one replica.
var (
	rolledOut = appsv1.DeploymentStatus{Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
	// The old replica serves, and the new one does not start.
	stuck = appsv1.DeploymentStatus{Replicas: 2, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1, Conditions: []appsv1.DeploymentCondition{
		{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Message: "timed out"},
	}}
)

// Each expected line ends in the minute since which it has been so.
func TestStackThroughInstallFailedUpgradeRestartAndRecovery(t *testing.T) {
	s := newStackTest(t)
	degradedBefore := counter(t, "stack_condition_transitions_total", "True", "Degraded")
	operator := s.startOperator()

	t.Log("install")
	apiserver.Must(t, s.user.Create(t.Context(), s.stack))
	s.await(kstatus.InProgressStatus, `
		Available False NotServing 0
		Degraded False AsExpected 0
		Progressing True RollingOut 0
		Ready False RollingOut 0
		Stalled False GoodVersion 0
		db Updating 0, Serving False 0
		web Updating 0, Serving False 0`)
	s.atMinute(1)
	s.report("db", "1.0.0", rolledOut)
	s.report("web", "1.0.0", rolledOut)
	s.await(kstatus.CurrentStatus, `
		Available True Serving 1
		Degraded False AsExpected 0
		Progressing False AtTarget 1
		Ready True AsExpected 1
		Stalled False GoodVersion 0
		db Current 1, Serving True 1
		version 1.0.0 1
		web Current 1, Serving True 1`)

	t.Log("an upgrade begins")
	s.atMinute(10)
	s.setVersion("2.0.0")
	s.await(kstatus.InProgressStatus, `
		Available True Serving 1
		Degraded False AsExpected 0
		Progressing True RollingOut 10
		Ready False RollingOut 10
		Stalled False GoodVersion 0
		db Updating 10, Serving True 1
		version 1.0.0 1
		web Updating 10, Serving True 1`)

	t.Log("it fails for web, within the grace period")
	s.atMinute(20)
	s.report("db", "2.0.0", rolledOut)
	s.report("web", "2.0.0", stuck)
	withinGrace := `
		Available True Serving 1
		Degraded False WithinGracePeriod 0
		Failing True ComponentFailed 20
		Progressing True RollingOut 10
		Ready False RollingOut 10
		Stalled False GoodVersion 0
		db Current 20, Serving True 1
		version 1.0.0 1
		web Updating 10, Serving True 1`
	s.await(kstatus.InProgressStatus, withinGrace)
	slow := stackstatus.ComponentsPhaseLongerThan(s.stack.Status.Components, v1.Updating, 5*time.Minute, s.clock.Now())
	if len(slow) != 1 || slow[0].Name != "web" {
		t.Errorf("updating for more than five minutes: %v, want web", slow)
	}

	t.Log("a restart writes nothing")
	s.awaitEvents("FailingTrue", "Normal ComponentFailed")
	s.stopOperator(operator)
	s.atMinute(21)
	operator = s.startOperator()
	operator.AwaitPasses(t, 3)
	if sent := operator.Traffic.Take(); slices.ContainsFunc(sent, func(r apiserver.Request) bool { return r.Method != "GET" }) {
		t.Errorf("after a restart it sent %v", sent)
	}
	s.await(kstatus.InProgressStatus, withinGrace)

	t.Log("the grace period that began before the restart ends")
	s.atMinute(22)
	s.await(kstatus.InProgressStatus, `
		Available True Serving 1
		Degraded True ComponentFailed 22
		Failing True ComponentFailed 20
		Progressing True RollingOut 10
		Ready False ComponentFailed 10
		Stalled False GoodVersion 0
		db Current 20, Serving True 1
		version 1.0.0 1
		web Updating 10, Serving True 1`)

	t.Log("recovery")
	s.atMinute(30)
	s.report("web", "2.0.0", rolledOut)
	s.await(kstatus.CurrentStatus, `
		Available True Serving 1
		Degraded False AsExpected 30
		Progressing False AtTarget 30
		Ready True AsExpected 30
		Stalled False GoodVersion 0
		db Current 20, Serving True 1
		version 2.0.0 30
		web Current 30, Serving True 1`)

	t.Log("a spec that cannot work")
	s.atMinute(40)
	s.setVersion("latest")
	s.await(kstatus.FailedStatus, `
		Available True Serving 1
		Degraded False AsExpected 30
		Progressing False AtTarget 30
		Ready False BadVersion 40
		Stalled True BadVersion 40
		db Current 20, Serving True 1
		version 2.0.0 30
		web Current 30, Serving True 1`)

	s.awaitEvents("StalledTrue", "Warning BadVersion")
	s.awaitEvents("DegradedTrue", "Warning ComponentFailed")
	s.awaitEvents("ReadyTrue", "Normal AsExpected", "Normal AsExpected")
	s.stopOperator(operator)
	if n := counter(t, "stack_condition_transitions_total", "True", "Degraded") - degradedBefore; n != 1 {
		t.Errorf("the metric counts %v transitions to Degraded, want 1", n)
	}
	for _, outcome := range []string{"written", "skipped"} {
		if counter(t, "stack_status_writes_total", outcome) == 0 {
			t.Errorf("the metric counts no write as %s", outcome)
		}
	}
}

// Helm and Flux ask kstatus straight after they create an object.
func TestANewStackIsInProgressBeforeAnyOperatorRuns(t *testing.T) {
	s := newStackTest(t)
	apiserver.Must(t, s.user.Create(t.Context(), s.stack))
	if verdict := s.verdict(); verdict != kstatus.InProgressStatus {
		t.Errorf("kstatus says %s", verdict)
	}
	s.stack.Status = v1.StackStatus{}
	if verdict := s.verdict(); verdict != kstatus.CurrentStatus {
		t.Errorf("without the default status, kstatus says %s, so the CRD no longer needs it", verdict)
	}
}

func TestAStackIsNotReadyWhileAComponentCannotBeDeployed(t *testing.T) {
	s := newStackTest(t)
	operator := s.startOperator()
	apiserver.Must(t, s.user.Create(t.Context(), s.stack))
	s.report("db", "1.0.0", rolledOut)
	s.report("web", "1.0.0", rolledOut)
	s.await(kstatus.CurrentStatus, `
		Available True Serving 0
		Degraded False AsExpected 0
		Progressing False AtTarget 0
		Ready True AsExpected 0
		Stalled False GoodVersion 0
		db Current 0, Serving True 0
		version 1.0.0 0
		web Current 0, Serving True 0`)

	t.Log("web is deleted, and a quota keeps it from coming back")
	s.atMinute(1)
	quota := s.forbidDeployments()
	apiserver.Must(t, s.user.Delete(t.Context(), workload.Deployment(s.stack.Namespace, "shop-web", "web:1.0.0", 1)))
	s.await(kstatus.InProgressStatus, `
		Available False ComponentFailed 1
		Degraded False WithinGracePeriod 0
		Failing True ComponentFailed 1
		Progressing True RollingOut 1
		Ready False RollingOut 1
		Stalled False GoodVersion 0
		db Current 0, Serving True 0
		version 1.0.0 0
		web Updating 1, Serving False 1`)
	if message := stackstatus.Available.Get(s.stack).Message; !strings.Contains(message, "deploying web") || !strings.Contains(message, "exceeded quota") {
		t.Errorf("Available says %q, want the cause", message)
	}
	operator.AwaitPasses(t, 2)
	if len(operator.Errors()) == 0 {
		t.Error("Reconcile returned no error, so nothing would retry")
	}

	t.Log("recovery")
	s.atMinute(2)
	apiserver.Must(t, s.user.Delete(t.Context(), quota))
	s.report("web", "1.0.0", rolledOut)
	s.await(kstatus.CurrentStatus, `
		Available True Serving 2
		Degraded False AsExpected 0
		Progressing False AtTarget 2
		Ready True AsExpected 2
		Stalled False GoodVersion 0
		db Current 0, Serving True 0
		version 1.0.0 0
		web Current 2, Serving True 2`)
}

type stackTest struct {
	t     *testing.T
	user  client.Client
	clock *clocktesting.FakePassiveClock
	stack *v1.Stack
}

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func newStackTest(t *testing.T) *stackTest {
	return &stackTest{t: t, user: operatortest.Client(t, v1.AddToScheme), clock: clocktesting.NewFakePassiveClock(epoch), stack: &v1.Stack{
		ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace(t), Name: "shop"},
		Spec:       v1.StackSpec{Version: "1.0.0", Components: []string{"db", "web"}},
	}}
}

func (s *stackTest) startOperator() *operatortest.Operator {
	return operatortest.Start(s.t, s.stack.Namespace, v1.AddToScheme, func(mgr ctrl.Manager) error { return controller.Setup(mgr, s.clock.Now) })
}

func (s *stackTest) stopOperator(operator *operatortest.Operator) {
	operator.AwaitPasses(s.t, 1) // so that no write is cut off
	operator.Stop()
	if errs := operator.Errors(); len(errs) > 0 {
		s.t.Errorf("reconcile errors: %v", errs)
	}
}

func (s *stackTest) atMinute(minute time.Duration) { s.clock.SetTime(epoch.Add(minute * time.Minute)) }

func (s *stackTest) setVersion(version string) {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"version":%q}}`, version))
	apiserver.Must(s.t, s.user.Patch(s.t.Context(), s.stack, patch))
	// The response has the new spec with the old status, whose Ready is True.
	if verdict := s.verdict(); verdict != kstatus.InProgressStatus {
		s.t.Errorf("before the operator has seen the new spec, kstatus says %s", verdict)
	}
}

// forbidDeployments plays the quota controller, and returns once the server refuses new Deployments.
func (s *stackTest) forbidDeployments() *corev1.ResourceQuota {
	none := corev1.ResourceList{"count/deployments.apps": resource.MustParse("0")}
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: s.stack.Namespace, Name: "none"}, Spec: corev1.ResourceQuotaSpec{Hard: none}}
	apiserver.Must(s.t, s.user.Create(s.t.Context(), quota))
	quota.Status = corev1.ResourceQuotaStatus{Hard: none, Used: none}
	apiserver.Must(s.t, s.user.Status().Update(s.t.Context(), quota))
	apiserver.Eventually(s.t, func() error {
		err := s.user.Create(s.t.Context(), workload.Deployment(s.stack.Namespace, "probe", "probe", 1), client.DryRunAll)
		if err == nil || !strings.Contains(err.Error(), "exceeded quota") {
			return fmt.Errorf("the quota is not in force (%v)", err)
		}
		return nil
	})
	return quota
}

// report plays the Deployment controller, once the component has been given version.
func (s *stackTest) report(component, version string, status appsv1.DeploymentStatus) {
	apiserver.Eventually(s.t, func() error {
		deployment := &appsv1.Deployment{}
		if err := s.user.Get(s.t.Context(), client.ObjectKey{Namespace: s.stack.Namespace, Name: "shop-" + component}, deployment); err != nil {
			return err
		}
		if image := deployment.Spec.Template.Spec.Containers[0].Image; image != component+":"+version {
			return fmt.Errorf("the image is %s", image)
		}
		deployment.Status = *status.DeepCopy()
		deployment.Status.ObservedGeneration = deployment.Generation
		return s.user.Status().Update(s.t.Context(), deployment)
	})
}

func (s *stackTest) await(verdict kstatus.Status, want string) {
	s.t.Helper()
	want = strings.TrimSpace(strings.ReplaceAll(want, "\t", ""))
	apiserver.Eventually(s.t, func() error {
		apiserver.Must(s.t, s.user.Get(s.t.Context(), client.ObjectKeyFromObject(s.stack), s.stack))
		if got := summarize(s.stack); got != want {
			return fmt.Errorf("the status is\n%s\nwant\n%s", got, want)
		}
		return nil
	})
	if got := s.verdict(); got != verdict {
		s.t.Errorf("kstatus says %s, want %s", got, verdict)
	}
	if !stackstatus.Ready.IsCurrent(s.stack) {
		s.t.Error("Ready is for an older generation, which kubectl wait would not accept")
	}
}

func (s *stackTest) verdict() kstatus.Status {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(s.stack)
	apiserver.Must(s.t, err)
	result, err := kstatus.Compute(&unstructured.Unstructured{Object: fields})
	apiserver.Must(s.t, err)
	return result.Status
}

func summarize(stack *v1.Stack) string {
	minute := func(t time.Time) float64 { return t.Sub(epoch).Minutes() }
	var lines []string
	for _, c := range stack.Status.Conditions {
		lines = append(lines, fmt.Sprintf("%s %s %s %v", c.Type, c.Status, c.Reason, minute(c.LastTransitionTime.Time)))
	}
	for _, entry := range stack.Status.Components {
		since, _ := stackstatus.ComponentsPhaseSince(&entry)
		line := fmt.Sprintf("%s %s %v", entry.Name, entry.Phase, minute(since))
		for _, c := range entry.Conditions {
			line += fmt.Sprintf(", %s %s %v", c.Type, c.Status, minute(c.LastTransitionTime.Time))
		}
		lines = append(lines, line)
	}
	if since, ok := stackstatus.VersionSince(stack); ok {
		lines = append(lines, fmt.Sprintf("version %s %v", stack.Status.Version, minute(since)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// awaitEvents waits until the Events with this action are just these, each as "Type Reason".
func (s *stackTest) awaitEvents(action string, want ...string) {
	s.t.Helper()
	apiserver.Eventually(s.t, func() error {
		var events eventsv1.EventList
		apiserver.Must(s.t, s.user.List(s.t.Context(), &events, client.InNamespace(s.stack.Namespace)))
		var got []string
		for _, event := range events.Items {
			if event.Action == action {
				got = append(got, event.Type+" "+event.Reason)
			}
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("the Events for %s are %v, want %v", action, got, want)
		}
		return nil
	})
}

// counter reads a counter by its labels' values, given in the order of their names.
func counter(t *testing.T, name string, labels ...string) float64 {
	families, err := metrics.Registry.Gather()
	apiserver.Must(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			var values []string
			for _, label := range metric.GetLabel() {
				values = append(values, label.GetValue())
			}
			if family.GetName() == name && slices.Equal(values, labels) {
				return metric.GetCounter().GetValue()
			}
		}
	}
	return 0
}
