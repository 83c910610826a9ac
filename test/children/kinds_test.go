package children

import (
	"flag"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/children/api/v1"
)

const (
	workload = `{spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, spec: {containers: [{name: app, image: "app:1"}]}}}}`
	// busyPod leaves much to the server's defaults.
	busyPod = `volumes: [{name: config, configMap: {name: c}}, {name: tmp, emptyDir: {}}, {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}],
		serviceAccountName: runner, securityContext: {}, tolerations: [{key: k, operator: Exists}], imagePullSecrets: [{name: pull}],
		topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: x}}}],
		containers: [{name: app, image: "app:1", args: [a, b], ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}],
			env: [{name: A, value: a}, {name: EMPTY}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],
			resources: {limits: {cpu: 500m, memory: 1Gi}}, readinessProbe: {httpGet: {port: 80}}, volumeMounts: [{name: tmp, mountPath: /tmp}]}]`
	jobSpec   = `{template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}}}`
	gizmoSpec = `{spec: {count: 1, members: [{name: a}, {name: b}], rules: [{name: r}], ports: [{port: 80}], tags: [s, t], selector: {app: x}, backup: {bucket: b}}}`
	group     = "children.example.com/v1"
)

var (
	deployment  = build(&appsv1.Deployment{}, workload)
	statefulSet = with(build(&appsv1.StatefulSet{}, workload),
		`{spec: {serviceName: s, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`)
	job       = build(&batchv1.Job{}, `{spec: `+jobSpec+`}`)
	service   = build(&corev1.Service{}, `{spec: {selector: {app: x}, ports: [{name: http, port: 80}]}}`)
	configMap = build(&corev1.ConfigMap{}, `{data: {a: "1"}}`)
	secret    = build(&corev1.Secret{}, `{stringData: {password: hunter2-one}}`)
	role      = build(&rbacv1.Role{}, `{rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`)
	gizmo     = build(&v1.Gizmo{}, `{spec: {count: 1}}`)
)

// A kind is a child, with a change to a field that it sets and a field that it lacks.
type kind struct {
	name           string
	child          client.Object
	change, path   string // a merge patch, and how Reverted names what it changes
	extra, extraAt string // a merge patch, and where show finds what it adds
	status         string // a patch for the status subresource, if there is one
	unregistered   bool   // the operator's scheme lacks the kind
}

func workloadKind(name string, child client.Object, status string) kind {
	return kind{
		name: name, child: with(with(child, inPod(busyPod)), `{spec: {minReadySeconds: 1}}`), status: status,
		change: `{spec: {minReadySeconds: 2}}`, path: "spec.minReadySeconds",
		extra: inPod(`nodeSelector: {disk: ssd}`), extraAt: "pod.nodeSelector",
	}
}

func gizmoKind(name string, child client.Object, unregistered bool) kind {
	return kind{
		name: name, child: child, unregistered: unregistered, status: `{replicas: 1}`,
		change: `{spec: {count: 2}}`, path: "spec.count", extra: `{spec: {settings: {a: b}}}`, extraAt: "spec.settings",
	}
}

var kinds = []kind{
	workloadKind("Deployment", deployment, `{replicas: 1}`),
	workloadKind("StatefulSet", statefulSet, `{replicas: 1}`),
	workloadKind("DaemonSet", build(&appsv1.DaemonSet{}, workload), `{numberReady: 1}`),
	workloadKind("unstructured Deployment", untyped("apps/v1", "Deployment", workload), `{replicas: 1}`),
	gizmoKind("Gizmo", with(gizmo, gizmoSpec), false),
	gizmoKind("unstructured Gizmo", untyped(group, "Gizmo", gizmoSpec), true),
	{
		name: "Plain", child: untyped(group, "Plain", `{spec: {a: 1, list: [{x: 1.5}], none: {}}, status: {phase: up}}`),
		change: `{status: {phase: down}}`, path: "status.phase", extra: `{spec: {deep: {er: {k: v}}}}`, extraAt: "spec.deep",
	}, {
		name: "Job", child: with(job, `{spec: {parallelism: 1}}`), status: `{startTime: "2020-01-01T00:00:00Z"}`,
		change: `{spec: {parallelism: 2}}`, path: "spec.parallelism", extra: `{spec: {ttlSecondsAfterFinished: 0}}`, extraAt: "spec.ttlSecondsAfterFinished",
	}, {
		name: "CronJob", child: build(&batchv1.CronJob{}, `{spec: {schedule: "@daily", jobTemplate: {spec: `+jobSpec+`}}}`), status: `{lastScheduleTime: "2020-01-01T00:00:00Z"}`,
		change: `{spec: {schedule: "@hourly"}}`, path: "spec.schedule", extra: `{spec: {timeZone: Etc/UTC}}`, extraAt: "spec.timeZone",
	}, {
		name: "Service", child: with(service, `{spec: {clusterIP: None}}`),
		change: `{spec: {selector: {app: z}}}`, path: "spec.selector", extra: `{spec: {publishNotReadyAddresses: true}}`, extraAt: "spec.publishNotReadyAddresses",
	}, {
		name: "ConfigMap", child: configMap,
		change: `{data: {a: "2"}}`, path: "data.a", extra: `{binaryData: {b: AAE=}}`, extraAt: "binaryData",
	}, {
		name: "Secret", child: secret,
		change: `{stringData: {password: hunter2-two}}`, path: "data.password", extra: `{stringData: {user: me}}`, extraAt: "data.user",
	}, {
		name: "Role", child: role,
		change: `{rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]}`, path: "rules",
		extra: `{rules: [{apiGroups: [""], resources: [pods], verbs: [get], resourceNames: [p]}]}`, extraAt: "rules[0].resourceNames",
	}, {
		name: "RoleBinding", child: build(&rbacv1.RoleBinding{}, `{roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}`),
		change: `{subjects: [{kind: User, name: v}]}`, path: "subjects", extra: `{metadata: {labels: {a: b}}}`, extraAt: "metadata.labels",
	}, {
		name: "NetworkPolicy", child: build(&networkingv1.NetworkPolicy{}, `{spec: {ingress: [{ports: [{port: 80}]}, {}]}}`),
		change: `{spec: {ingress: [{ports: [{port: 81}]}]}}`, path: "spec.ingress", extra: `{spec: {podSelector: {matchLabels: {a: b}}}}`, extraAt: "spec.podSelector.matchLabels",
	}, {
		name: "PodDisruptionBudget", child: build(&policyv1.PodDisruptionBudget{}, `{spec: {minAvailable: 0, selector: {}}}`), status: `{expectedPods: 1}`,
		change: `{spec: {minAvailable: 50%}}`, path: "spec.minAvailable", extra: `{spec: {unhealthyPodEvictionPolicy: AlwaysAllow}}`, extraAt: "spec.unhealthyPodEvictionPolicy",
	}, {
		name: "HorizontalPodAutoscaler", child: build(&autoscalingv2.HorizontalPodAutoscaler{}, `{spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}`), status: `{desiredReplicas: 2}`,
		change: `{spec: {maxReplicas: 4}}`, path: "spec.maxReplicas", extra: `{spec: {behavior: {scaleDown: {stabilizationWindowSeconds: 9}}}}`, extraAt: "spec.behavior",
	}, {
		name: "PersistentVolumeClaim", child: build(&corev1.PersistentVolumeClaim{}, `{metadata: {labels: {a: "1"}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`), status: `{phase: Lost}`,
		change: `{metadata: {labels: {a: "2"}}}`, path: "metadata.labels.a", extra: `{metadata: {annotations: {b: c}}}`, extraAt: "metadata.annotations.b",
	},
}

var allModes = flag.Bool("kinds.all", false, "run each kind in every mode, and not just two")

func eachKind(t *testing.T, test func(t *testing.T, r *rig, k kind)) {
	t.Parallel()
	chosen := []mode{modes[0], modes[3]} // both client styles, with managedFields and without
	if *allModes {
		chosen = modes
	}
	for _, m := range chosen {
		namespace := newRig(t, m)
		for _, k := range kinds {
			t.Run(m.name+"/"+k.name, func(t *testing.T) {
				r := *namespace
				if r.t = t; k.unregistered {
					r.scheme = builtInScheme
				}
				r.restart()
				defer r.remove(k.child)
				test(t, &r, k)
			})
		}
	}
}

// eachCustom runs a test on a Gizmo with its Go type, and on one without.
func eachCustom(t *testing.T, test func(t *testing.T, r *rig, gizmo client.Object)) {
	t.Parallel()
	for _, m := range modes {
		t.Run(m.name+"/typed", func(t *testing.T) { test(t, newRig(t, m), gizmo) })
		t.Run(m.name+"/unstructured", func(t *testing.T) {
			r := newRig(t, m)
			r.scheme = builtInScheme
			r.restart()
			test(t, r, untyped(group, "Gizmo", `{spec: {count: 1}}`))
		})
	}
}
