package flow

import (
	"fmt"
	"reflect"
	"testing"
)

func TestLongSummariesLeaveOutHeldSpecs(t *testing.T) {
	built := []source{{Kind: Built}}
	others := []storeSummary{
		{Path: "*.Spec.Replicas", Certain: true, Sources: built},
		{Path: "*.held*.Status.Phase", Certain: true, Sources: built},
		{Path: "*.held*.Specimen", Certain: true, Sources: built},
	}
	withFields := func(n int) []storeSummary {
		stores := append([]storeSummary{}, others...)
		for i := range n {
			part := Path(fmt.Sprint("*.Spec.Field", i))
			stores = append(stores, storeSummary{Path: "*.held" + part, Within: part, Certain: true, Sources: built})
		}
		return stores
	}

	short := withFields(detailedStores - len(others))
	if got := withoutHeldSpecs(short); !reflect.DeepEqual(got, short) {
		t.Errorf("a short summary became %v", got)
	}
	want := append(withFields(0), storeSummary{Path: "*.held*.Spec", Within: "*.Spec", Sources: []source{{Kind: Unknown}}})
	if got := withoutHeldSpecs(withFields(detailedStores)); !reflect.DeepEqual(got, want) {
		t.Errorf("a long summary became %v, want %v", got, want)
	}
}
