package writer

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/tallystatus"
)

// tally creates a Tally with a status given as JSON.
func (r *rig) tally(status string) *v1.Tally {
	r.t.Helper()
	tally := &v1.Tally{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, GenerateName: "t"}}
	must(r.t, r.admin.Create(r.t.Context(), tally))
	r.patchStatus(tally, status)
	must(r.t, r.admin.Get(r.t.Context(), client.ObjectKeyFromObject(tally), tally))
	return tally
}

func (r *rig) reconcileTally(writer *tallystatus.Writer, tally *v1.Tally, change func(*v1.TallyStatus)) {
	r.t.Helper()
	writer.Begin(tally)
	change(&tally.Status)
	typed := typedClient(r, "tallies", r.namespace, func() *v1.Tally { return &v1.Tally{} })
	must(r.t, apply[*v1.Tally, tallystatus.TypedClient](r, writer, typed, tally))
}

func TestWorksWhenAnUpgradeRequiresAZero(t *testing.T) {
	phaseOnly := []tallystatus.Option{tallystatus.Owns(tallystatus.FieldPhase)}
	cases := map[string]struct {
		options  []tallystatus.Option
		phase    string
		requests int
		want     string
	}{
		"an owned one, with a removal":   {nil, "", 1, `{"failures":0,"retries":0}`},
		"an owned one, with a change":    {nil, "B", 1, `{"failures":0,"phase":"B","retries":0}`},
		"someone else's, with a removal": {phaseOnly, "", 3, `{"failures":0}`},
		"someone else's, with a change":  {phaseOnly, "B", 3, `{"failures":0,"phase":"B"}`},
	}
	throughBothClients(t, func(t *testing.T, r *rig) {
		upgrade := r.alterCRD("tallies", `{"op":"remove","path":"%[1]s/required"}, {"op":"remove","path":"%[1]s/properties/runs/items/required"}`, statusSchema)
		old, nested := map[string]*v1.Tally{}, r.tally(`{"phase":"A","runs":[{"name":"r"}]}`)
		for name := range cases {
			old[name] = r.tally(`{"phase":"A"}`)
		}
		upgrade()
		for name, tc := range cases {
			r.reconcileTally(tallystatus.NewWriter(manager, tc.options...), old[name], func(s *v1.TallyStatus) { s.Phase = tc.phase })
			r.wantRequests(tc.requests)
			wantEqual(t, "the status with "+name, toJSON(t, r.storedStatus(old[name])), tc.want)
		}
		r.reconcileTally(tallystatus.NewWriter(manager), nested, func(s *v1.TallyStatus) { s.Phase = "" })
		wantEqual(t, "the phase", nested.Status.Phase, "")
	})
}

// The narrow lock must spell the stored status as the server does, whoever wrote it.
func TestRacesAreWonOverZerosThatTheGoTypeCannotShow(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, status := range []string{
			`{"failures":0}`,
			`{"failures":0,"retries":0}`,
			`{"failures":0,"runs":[{"name":"r","failures":0,"detail":{}}]}`,
			`{"failures":0,"runs":[{"name":"r","failures":0}]}`,
		} {
			tally, writer := r.tally(status), tallystatus.NewWriter(manager)
			r.onWrites(100, overtakenBy(func() { r.editSpec(tally) }))
			for _, phase := range []string{"A", "B", ""} {
				r.reconcileTally(writer, tally, func(s *v1.TallyStatus) { s.Phase = phase })
				wantEqual(t, "the phase over "+status, tally.Status.Phase, phase)
			}
		}
	})
}

func TestQuietOverAStatusOfOnlyZeros(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := tallystatus.NewWriter(manager, tallystatus.Owns(tallystatus.FieldPhase))
		tally := r.tally(`{"failures":0}`)
		r.reconcileTally(writer, tally, func(s *v1.TallyStatus) { s.Phase = "A" })
		r.wantRequests(1)
		wantEqual(t, "the status", toJSON(t, r.storedStatus(tally)), `{"failures":0,"phase":"A"}`)
	})
}
