package settings

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Credentials(o client.Object) { o.(*corev1.Secret).StringData = map[string]string{"user": "app"} }

func Limit(spec *appsv1.DeploymentSpec, from api.WidgetSpec) {
	spec.RevisionHistoryLimit = from.Replicas
}
