package gen

import (
	"math"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	otherv1 "github.com/statuskit/statuskit/test/gen/api/client/v1"
	"github.com/statuskit/statuskit/test/gen/api/common"
	shapesv1 "github.com/statuskit/statuskit/test/gen/api/shapes/v1"
	shapesv2 "github.com/statuskit/statuskit/test/gen/api/shapes/v2"
	"github.com/statuskit/statuskit/test/gen/status/barestatus"
	"github.com/statuskit/statuskit/test/gen/status/everythingstatus"
	"github.com/statuskit/statuskit/test/gen/status/everythingv2status"
	"github.com/statuskit/statuskit/test/gen/status/fleetstatus"
	"github.com/statuskit/statuskit/test/gen/status/legacystatus"
	"github.com/statuskit/statuskit/test/gen/status/optionalstatus"
	"github.com/statuskit/statuskit/test/gen/status/otherbarestatus"
	"github.com/statuskit/statuskit/test/gen/status/strictstatus"
	"github.com/statuskit/statuskit/test/gen/status/timelessstatus"
	"github.com/statuskit/statuskit/test/gen/status/treestatus"
)

// writesAndClears takes a status through all that can happen to one: it is
// written, written again after a restart, and cleared, whether the writer or an
// Update had stored it.
func writesAndClears[T any, W writer[T], O any](t *testing.T, newWriter func(string, ...O) W, fill func(*T), cleared string) {
	t.Helper()
	s := create[T](t)
	want := new(T)
	fill(want)

	stored := s.write(newWriter("test"), fill)
	wantEqual(t, "the status", toJSON(t, statusOf(stored).Interface()), toJSON(t, statusOf(want).Interface()))
	s.quiet(newWriter("test"), fill)
	s.write(newWriter("test"), clearStatus)
	s.wantJSON(cleared)
	s.quiet(newWriter("test"), clearStatus)

	obj := s.get()
	fill(obj)
	must(t, s.client.Status().Update(t.Context(), object(obj)))
	s.quiet(newWriter("test"), fill)
	s.write(newWriter("test"), clearStatus)
	s.wantJSON(cleared)
}

func conditions(types ...string) []metav1.Condition {
	var list []metav1.Condition
	for _, name := range types {
		list = append(list, metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: "Fine", LastTransitionTime: metav1.NewTime(epoch)})
	}
	return list
}

func fillEverything(obj *shapesv1.Everything) {
	obj.Status = shapesv1.EverythingStatus{
		Status: common.Status{ObservedGeneration: 1, Conditions: conditions("A", "B")},
		Text:   "yes: \u007f\u0085\u2028\ufeff\uffff 🙂 \"\\\n", Big: math.MaxInt64, Ratio: 1e21, Flag: new(false), Bytes: []byte{0, 255},
		Time: metav1.NewTime(epoch.Add(time.Nanosecond)), Micro: new(metav1.NewMicroTime(epoch.Add(1500 * time.Nanosecond))),
		Duration: &metav1.Duration{Duration: time.Hour}, Quantity: new(resource.MustParse("1000m")), Port: new(intstr.FromInt32(0)),
		Raw:    runtime.RawExtension{Raw: []byte(`{"a":{},"b":[1,null],"c":null,"d":-9007199254740993}`)},
		JSON:   &apiextensionsv1.JSON{Raw: []byte(`[]`)},
		Labels: map[string]string{"": "", "<<": "null", "a/b": "1"}, Groups: map[string][]string{"none": {}, "some": {"a"}},
		Usage: corev1.ResourceList{"cpu": resource.MustParse("0.5")}, Secret: &corev1.SecretReference{},
		Ingress: corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}}},
		ByZone:  map[string]shapesv1.Endpoint{"east": {Host: "e"}}, Endpoint: shapesv1.Endpoint{Host: "h", Path: "/"},
		Matrix: [][]int32{{1, 2}, {}}, Zones: []string{"b", "a"}, Odd: "odd", Unsaved: "memory only",
	}
}

func fillFleet(obj *shapesv1.Fleet) {
	obj.Status = shapesv1.FleetStatus{
		Listeners: []shapesv1.Listener{
			{Name: "dns", Protocol: "TCP", Conditions: conditions("Bound"), Routes: []*shapesv1.Route{{ID: 0, Conditions: conditions("Accepted")}, {ID: 1}}},
			{Name: "dns", Protocol: "UDP", Conditions: conditions("Bound")},
		},
		Parents: []shapesv1.Parent{{Ref: corev1.SecretReference{Name: "a"}, Conditions: conditions("Accepted")}},
	}
}

func TestEachShapeIsWrittenAndCleared(t *testing.T) {
	t.Run("every type of field", func(t *testing.T) {
		writesAndClears(t, everythingstatus.NewWriter, fillEverything, `{"observedGeneration":1}`)
	})
	t.Run("a second version", func(t *testing.T) {
		writesAndClears(t, everythingv2status.NewWriter, func(obj *shapesv2.Everything) { obj.Status.Big = math.MinInt64 }, `null`)
	})
	t.Run("cluster-scoped", func(t *testing.T) {
		writesAndClears(t, barestatus.NewWriter, func(obj *shapesv1.Bare) { obj.Status.Phase, obj.Status.Port = "Running", 80 }, `null`)
	})
	t.Run("the same name in another group", func(t *testing.T) {
		writesAndClears(t, otherbarestatus.NewWriter, func(obj *otherv1.Bare) { obj.Status.Count = 1 }, `null`)
	})
	t.Run("a pointer status", func(t *testing.T) {
		writesAndClears(t, optionalstatus.NewWriter, func(obj *shapesv1.Optional) {
			obj.Status = &shapesv1.OptionalStatus{ObservedGeneration: new(int64(1)), Conditions: conditions("A")}
		}, `null`)
	})
	t.Run("required fields and defaults", func(t *testing.T) {
		writesAndClears(t, strictstatus.NewWriter, func(obj *shapesv1.Strict) {
			obj.Status = shapesv1.StrictStatus{
				Replicas: 2, Nodes: []string{"a"}, Tags: map[string]string{"a": "b"}, Phase: "Running",
				Interval: &metav1.Duration{Duration: time.Minute}, History: []shapesv1.Step{{Name: "running"}},
			}
		}, `{"interval":"1h0m0s","nodes":[],"phase":"Pending","replicas":0,"tags":{}}`)
	})
	t.Run("nested lists", func(t *testing.T) { writesAndClears(t, fleetstatus.NewWriter, fillFleet, `null`) })
	t.Run("recursive types", func(t *testing.T) {
		writesAndClears(t, treestatus.NewWriter, func(obj *shapesv1.Tree) {
			leaf := shapesv1.Node{Name: "leaf", Conditions: conditions("A")}
			obj.Status.Root = &shapesv1.Node{Name: "root", Children: []shapesv1.Node{{Name: "branch", Children: []shapesv1.Node{leaf}}}}
		}, `null`)
	})
	t.Run("conditions with a pointer time", func(t *testing.T) {
		writesAndClears(t, legacystatus.NewWriter, func(obj *otherv1.Legacy) {
			at := metav1.NewTime(epoch)
			obj.Status.Conditions = []otherv1.LegacyCondition{{Type: "A", Status: "True", LastTransitionTime: &at, LastUpdateTime: at}}
		}, `null`)
	})
	t.Run("conditions with no time", func(t *testing.T) {
		writesAndClears(t, timelessstatus.NewWriter, func(obj *otherv1.Timeless) {
			obj.Generation = 1
			timelessstatus.SetCondition(obj, "A", "True", "fine")
		}, `null`)
	})
}

// An Update owns every field, so none of these would go with an apply alone.
func TestPiecesOfFieldsAreRemoved(t *testing.T) {
	for name, remove := range map[string]func(*shapesv1.EverythingStatus){
		"a map key":              func(s *shapesv1.EverythingStatus) { delete(s.Labels, "a/b") },
		"a member of a set":      func(s *shapesv1.EverythingStatus) { s.Zones = []string{"b", "c"} },
		"a nested field":         func(s *shapesv1.EverythingStatus) { s.Endpoint.Path = "" },
		"a struct":               func(s *shapesv1.EverythingStatus) { s.Endpoint = shapesv1.Endpoint{} },
		"a pointer to false":     func(s *shapesv1.EverythingStatus) { s.Flag = nil },
		"a pointer to nothing":   func(s *shapesv1.EverythingStatus) { s.Secret = nil },
		"a time":                 func(s *shapesv1.EverythingStatus) { s.Time = metav1.Time{} },
		"a key of raw JSON":      func(s *shapesv1.EverythingStatus) { s.Raw.Raw = []byte(`{"a":{}}`) },
		"all of raw JSON":        func(s *shapesv1.EverythingStatus) { s.Raw.Raw = []byte(`{}`) },
		"a name with / and ~":    func(s *shapesv1.EverythingStatus) { s.Odd = "" },
		"an entry in a map list": func(s *shapesv1.EverythingStatus) { s.Groups["some"] = []string{} },
	} {
		t.Run(name, func(t *testing.T) {
			s := create[shapesv1.Everything](t)
			want := s.get()
			fillEverything(want)
			must(t, s.client.Status().Update(t.Context(), want))
			remove(&want.Status)

			w := everythingstatus.NewWriter("test")
			got := s.write(w, func(obj *shapesv1.Everything) { remove(&obj.Status) })
			wantEqual(t, "the status", toJSON(t, got.Status), toJSON(t, want.Status))

			// The apply that comes next must not trip over what is left.
			want.Status.Text = "next"
			got = s.write(w, func(obj *shapesv1.Everything) { obj.Status.Text = "next" })
			wantEqual(t, "the next status", toJSON(t, got.Status), toJSON(t, want.Status))
		})
	}
}

func TestADefaultedKeyMayBeLeftOut(t *testing.T) {
	s := create[shapesv1.Fleet](t)
	w := fleetstatus.NewWriter("test", fleetstatus.Owns(fleetstatus.EntryListeners("web", "TCP")))
	set := func(obj *shapesv1.Fleet) { obj.Status.Listeners = []shapesv1.Listener{{Name: "web"}} }
	s.write(w, set)
	s.wantJSON(`{"listeners":[{"name":"web","protocol":"TCP"}]}`)
	s.quiet(w, set)
}

func TestConditionsOfAProjectsOwn(t *testing.T) {
	s := create[otherv1.Legacy](t)
	now := &clock{}
	w := legacystatus.NewWriter("test", legacystatus.WithClock(now.now))
	set := func(status corev1.ConditionStatus, reason string) func(*otherv1.Legacy) {
		return func(obj *otherv1.Legacy) {
			now.elapsed += time.Minute
			legacystatus.SetCondition(obj, "Ready", status, reason, "longer than the twenty that fit")
		}
	}
	s.write(w, set("False", ""))
	s.quiet(w, set("False", ""))
	s.write(w, set("False", "Waiting"))
	s.wantJSON(`{"conditions":[{"lastTransitionTime":"2030-01-01T00:01:00Z","lastUpdateTime":"2030-01-01T00:03:00Z",` +
		`"message":"longer than the twen","reason":"Waiting","status":"False","type":"Ready"}]}`)
}

// A field may be behind a feature gate, or newer than the CRD.
func TestDefaultsAreLeftToTheServer(t *testing.T) {
	s := create[shapesv1.Strict](t)
	s.write(strictstatus.NewWriter("test"), func(obj *shapesv1.Strict) { obj.Status.Replicas = 1 })
	// The writer would have spelt the interval 1h0m0s.
	s.wantJSON(`{"interval":"1h","nodes":[],"phase":"Pending","replicas":1,"tags":{}}`)
	s.quiet(strictstatus.NewWriter("test"), func(obj *shapesv1.Strict) { obj.Status = shapesv1.StrictStatus{Replicas: 1} })
}
