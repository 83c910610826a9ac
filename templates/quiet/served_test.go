package quiet

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/apitesting/fuzzer"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type source struct{ *rand.Rand }

func (source) Seed(int64)     {}
func (s source) Int63() int64 { return s.Int64() }

func TestFingerprintsFollowTheStoredPod(t *testing.T) {
	filler := fuzzer.FuzzerFor(metafuzzer.Funcs, source{rand.New(rand.NewPCG(1, 2))}, serializer.NewCodecFactory(scheme.Scheme)).NilChance(0.7)
	statuses := map[hash.Digest]string{}
	for range 300 {
		var random, fromJSON, fromProtobuf corev1.Pod
		filler.Fill(&random.ObjectMeta)
		filler.Fill(&random.Status)
		data, err := json.Marshal(&random)
		check(t, err)
		check(t, json.Unmarshal(data, &fromJSON))
		data, err = fromJSON.Marshal()
		check(t, err)
		check(t, fromProtobuf.Unmarshal(data))
		fromProtobuf.ManagedFields = nil

		got := fingerprintOf(&fromJSON)
		if got != fingerprintOf(&fromProtobuf) {
			t.Fatalf("JSON and protobuf differ for %v", &fromJSON)
		}
		if earlier, ok := statuses[got.status]; ok && earlier != fromJSON.Status.String() {
			t.Fatalf("one digest for %s and %v", earlier, &fromJSON.Status)
		}
		statuses[got.status] = fromJSON.Status.String()
	}
}

func TestFieldsAreFoundByTheirJSONNames(t *testing.T) {
	type Spec struct {
		Status string `json:"status"`
	}
	type common struct {
		State string `json:"status,omitempty"`
	}
	type object struct {
		metav1.PartialObjectMetadata `json:",inline"`
		Spec                         `json:"spec"`
		common
	}
	obj := &object{Spec: Spec{"no"}, common: common{"yes"}}
	obj.Name = "name"
	if metadata, status := fieldsOf(obj); metadata.FieldByName("Name").String() != "name" || status.String() != "yes" {
		t.Errorf("found %v and %v", metadata, status)
	}
}
