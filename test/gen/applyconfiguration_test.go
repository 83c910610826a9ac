package gen

import (
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/randfill"

	shapesv2 "github.com/statuskit/statuskit/test/gen/api/shapes/v2"
	"github.com/statuskit/statuskit/test/gen/converted/everythingstatus"
)

func TestAnApplyConfigurationHasTheJSONOfTheStatus(t *testing.T) {
	filler := randfill.NewWithSeed(1).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63(), resource.DecimalSI)
		},
		func(at *metav1.Time, c randfill.Continue) { *at = metav1.Unix(c.Int63n(1<<32), 0) },
	)
	for range 200 {
		obj := &shapesv2.Everything{}
		filler.Fill(&obj.Status)
		config, err := everythingstatus.ApplyConfiguration(obj)
		must(t, err)
		got, err := json.Marshal(config.Status)
		must(t, err)
		wantEqual(t, "the JSON", string(got), toJSON(t, obj.Status))
	}
}

func TestAnApplyConfigurationCanBeApplied(t *testing.T) {
	s := create[shapesv2.Everything](t)
	obj := s.get()
	obj.Spec.Size, obj.Status.Text = 5, "applied"
	config, err := everythingstatus.ApplyConfiguration(obj)
	must(t, err)
	if config.Spec != nil {
		t.Errorf("the configuration has the spec %+v", config.Spec)
	}
	must(t, s.client.Status().Apply(t.Context(), config, client.FieldOwner("test")))
	s.wantJSON(`{"text":"applied"}`)
}
