package apiserver

import (
	"context"
	"encoding/pem"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Mutate has a webhook on loopback rewrite the JSON of these resources in one
// namespace, until the test ends. The server takes a moment to start calling it.
func Mutate(t testing.TB, namespace string, rewrite func(object []byte) []byte, resources ...string) {
	t.Helper()
	server := httptest.NewTLSServer(&admission.Webhook{
		Handler: admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
			return admission.PatchResponseFromRaw(req.Object.Raw, rewrite(req.Object.Raw))
		}),
	})
	t.Cleanup(server.Close)

	hooks := kubernetes.NewForConfigOrDie(Config()).AdmissionregistrationV1().MutatingWebhookConfigurations()
	created, err := hooks.Create(t.Context(), &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: namespace + "-"},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "mutate.example.com",
			ClientConfig: admissionv1.WebhookClientConfig{
				URL:      &server.URL,
				CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: resources, Scope: new(admissionv1.NamespacedScope)},
			}},
			NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			SideEffects:             new(admissionv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		}},
	}, metav1.CreateOptions{})
	Must(t, err)
	t.Cleanup(func() { Must(t, hooks.Delete(context.Background(), created.Name, metav1.DeleteOptions{})) })
}
