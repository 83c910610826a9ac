package writer

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/gizmostatus"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// A role is one of two controllers that share a status. Each owns the condition
// of its own name.
type role string

const (
	lead   role = "Lead"   // also owns phase and observedGeneration
	helper role = "Helper" // also owns count
)

func (who role) other() role { return map[role]role{lead: helper, helper: lead}[who] }

// share is what one role owns of a status.
type share struct {
	value      int64                  // of its field; 0 when absent
	condition  metav1.ConditionStatus // empty when absent
	since      int64
	generation int64
}

func (s share) timeless() share {
	s.since = 0
	return s
}

// kind lets one test run on Widgets, whose conditions are a keyed list, and on
// Gizmos, whose conditions are atomic.
type kind struct {
	resource  string
	empty     func() client.Object
	status    func(client.Object) v1.GizmoStatus
	setStatus func(client.Object, v1.GizmoStatus)
	newWriter func(*rig, role) sharer
}

// sharer is the writer of one role.
type sharer struct {
	begin func(client.Object)
	apply func(client.Object) error
}

var widgetKind = kind{
	resource: "widgets",
	empty:    func() client.Object { return &v1.Widget{} },
	status: func(obj client.Object) v1.GizmoStatus {
		s := obj.(*v1.Widget).DeepCopy().Status
		return v1.GizmoStatus{ObservedGeneration: s.ObservedGeneration, Phase: s.Phase, Count: s.Count, Conditions: s.Conditions}
	},
	setStatus: func(obj client.Object, s v1.GizmoStatus) {
		obj.(*v1.Widget).Status = v1.WidgetStatus{ObservedGeneration: s.ObservedGeneration, Phase: s.Phase, Count: s.Count, Conditions: s.Conditions}
	},
	newWriter: func(r *rig, who role) sharer {
		fields := map[role][]widgetstatus.Part{lead: {widgetstatus.FieldPhase, widgetstatus.FieldObservedGeneration}, helper: {widgetstatus.FieldCount}}
		w := widgetstatus.NewWriter(string(who), widgetstatus.Owns(append(fields[who], widgetstatus.Condition(string(who)))...), widgetstatus.WithClock(r.clock))
		return sharer{
			begin: func(obj client.Object) { w.Begin(obj.(*v1.Widget)) },
			apply: func(obj client.Object) error { return r.apply(w, obj.(*v1.Widget)) },
		}
	},
}

var gizmoKind = kind{
	resource: "gizmos",
	empty:    func() client.Object { return &v1.Gizmo{} },
	status: func(obj client.Object) v1.GizmoStatus {
		if s := obj.(*v1.Gizmo).Status; s != nil {
			return *s.DeepCopy()
		}
		return v1.GizmoStatus{}
	},
	setStatus: func(obj client.Object, s v1.GizmoStatus) { obj.(*v1.Gizmo).Status = &s },
	newWriter: func(r *rig, who role) sharer {
		fields := map[role][]gizmostatus.Part{lead: {gizmostatus.FieldPhase, gizmostatus.FieldObservedGeneration}, helper: {gizmostatus.FieldCount}}
		w := gizmostatus.NewWriter(string(who), gizmostatus.Owns(append(fields[who], gizmostatus.Condition(string(who)))...), gizmostatus.WithClock(r.clock))
		return sharer{
			begin: func(obj client.Object) { w.Begin(obj.(*v1.Gizmo)) },
			apply: func(obj client.Object) error { return r.applyGizmo(w, obj.(*v1.Gizmo)) },
		}
	},
}

func (r *rig) applyGizmo(writer *gizmostatus.Writer, g *v1.Gizmo) error {
	typed := typedClient(r, "gizmos", "", func() *v1.Gizmo { return &v1.Gizmo{} })
	return apply[*v1.Gizmo, gizmostatus.TypedClient](r, writer, typed, g)
}

func onBothKinds(t *testing.T, test func(*testing.T, *rig, kind)) {
	for name, k := range map[string]kind{"keyed": widgetKind, "atomic": gizmoKind} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) { test(t, r, k) })
		})
	}
}

func (k kind) create(r *rig, name string) client.Object {
	r.t.Helper()
	obj := k.empty()
	obj.SetNamespace(r.namespace) // the server drops it from a Gizmo
	obj.SetName(r.namespace + "-" + name)
	must(r.t, r.admin.Create(r.t.Context(), obj))
	return obj
}

func (k kind) live(r *rig, obj client.Object) client.Object {
	r.t.Helper()
	live := k.empty()
	must(r.t, r.admin.Get(r.t.Context(), client.ObjectKeyFromObject(obj), live))
	return live
}

func (k kind) share(obj client.Object, who role) share {
	status := k.status(obj)
	s := share{value: status.Count}
	if who == lead {
		s = share{value: int64(len(status.Phase)), generation: status.ObservedGeneration}
	}
	if c := meta.FindStatusCondition(status.Conditions, string(who)); c != nil {
		s.condition, s.since = c.Status, c.LastTransitionTime.Unix()
	}
	return s
}

// set gives a role's field and condition new values. It stamps the condition
// with a time of its own, as careless reconcilers do.
func (k kind) set(obj client.Object, who role, value int64, conditionStatus metav1.ConditionStatus) {
	status := k.status(obj)
	if who == lead {
		status.Phase = strings.Repeat("p", int(value))
	} else {
		status.Count = value
	}
	fresh := condition(string(who), conditionStatus, metav1.Unix(longAgo.Unix()+serial.Add(1), 0))
	switch existing := meta.FindStatusCondition(status.Conditions, string(who)); {
	case conditionStatus == "":
		meta.RemoveStatusCondition(&status.Conditions, string(who))
	case existing == nil:
		status.Conditions = append(status.Conditions, fresh)
	default:
		*existing = fresh
	}
	k.setStatus(obj, status)
}

func clone(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }
