package gen

import (
	"net/http"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	markedv1 "github.com/statuskit/statuskit/test/gen/api/marked/v1"
	"github.com/statuskit/statuskit/test/gen/status/servicestatus"
)

func TestASummaryUnderTheNarrowLockIsOfTheVersionThatItLandsOn(t *testing.T) {
	s := create[markedv1.Service](t)
	database := servicestatus.NewWriter("database", servicestatus.Owns(servicestatus.DatabaseReady.Part()))
	summary := servicestatus.NewWriter("summary", servicestatus.Owns(servicestatus.Healthy.Part(), servicestatus.Stalled.Part(), servicestatus.FieldVersion))
	s.write(database, func(obj *markedv1.Service) {
		servicestatus.DatabaseReady.MarkTrue(obj, servicestatus.DatabaseReadyConnected, "")
	})

	var overtake []func()
	config := apiserver.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripper(func(req *http.Request) (*http.Response, error) {
			if req.Method == http.MethodPatch && len(overtake) > 0 {
				overtake[0]()
				overtake = overtake[1:]
			}
			return next.RoundTrip(req)
		})
	})
	raced, err := client.New(config, client.Options{Scheme: newScheme()})
	must(t, err)
	reconcile := func(version string) string {
		obj := s.get()
		summary.Begin(obj)
		obj.Status.Version = version
		servicestatus.Stalled.MarkFalse(obj, servicestatus.StalledMoving, "")
		must(t, summary.Apply(t.Context(), raced, obj))
		return brief(servicestatus.Healthy.Get(s.get()))
	}
	label := func() {
		obj := s.get()
		obj.Labels = map[string]string{"after": obj.ResourceVersion}
		must(t, s.client.Update(t.Context(), obj))
	}

	overtake = []func(){label, label}
	wantEqual(t, "the summary", reconcile("1"), "True AllWell")
	overtake = []func(){func() {
		s.write(database, func(obj *markedv1.Service) {
			servicestatus.DatabaseReady.MarkFalse(obj, servicestatus.DatabaseReadyUnreachable, "")
		})
	}, label}
	wantEqual(t, "the summary", reconcile("2"), "False Unreachable")
}

func TestTheTimeOfAFieldGoesWithItToAnotherWriter(t *testing.T) {
	s := create[markedv1.Service](t)
	since := s.write(servicestatus.NewWriter("version", servicestatus.Owns(servicestatus.FieldVersion)), func(obj *markedv1.Service) { obj.Status.Version = "1" }).Status.VersionSince
	rest := servicestatus.NewWriter("rest", servicestatus.OwnsAllExcept(servicestatus.FieldVersion))
	wantEqual(t, "the time", s.write(rest, func(*markedv1.Service) {}).Status.VersionSince, since)
	if _, err := s.try(rest, func(obj *markedv1.Service) { obj.Status.VersionSince = nil }); err == nil {
		t.Error("the time could be changed by a writer that does not own its field")
	}
}
