package writer

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// These tests are about resourceVersions that do not just count up.

var versionInBody = regexp.MustCompile(`(resourceVersion"(?:,"value")?:")([^"]+)`)

// translatingVersions returns a configuration whose clients see other resourceVersions than the server's.
func translatingVersions(toServer, toClient func(string) string) *rest.Config {
	translate := func(body io.ReadCloser, version func(string) string) (io.ReadCloser, int64, error) {
		data, err := io.ReadAll(body)
		data = versionInBody.ReplaceAllFunc(data, func(match []byte) []byte {
			parts := versionInBody.FindSubmatch(match)
			return []byte(string(parts[1]) + version(string(parts[2])))
		})
		return io.NopCloser(bytes.NewReader(data)), int64(len(data)), errors.Join(err, body.Close())
	}
	config := apiserver.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripper(func(req *http.Request) (resp *http.Response, err error) {
			if req = req.Clone(req.Context()); req.Body != nil {
				if req.Body, req.ContentLength, err = translate(req.Body, toServer); err != nil {
					return nil, err
				}
			}
			if resp, err = next.RoundTrip(req); err == nil {
				resp.Body, resp.ContentLength, err = translate(resp.Body, toClient)
			}
			return resp, err
		})
	})
	return config
}

// An aggregated server may use any text. These sort the wrong way round.
func TestVersionsNeedNotBeNumbers(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		disguise := func(version string) string {
			return strings.Map(func(digit rune) rune { return 'z' - (digit - '0') }, version)
		}
		reveal := func(version string) string {
			return strings.Map(func(letter rune) rune { return '0' + ('z' - letter) }, version)
		}
		read := func(w *v1.Widget) *v1.Widget {
			live := r.live(w)
			live.ResourceVersion = disguise(live.ResourceVersion)
			return live
		}
		r.connect(translatingVersions(reveal, disguise))

		writer := widgetstatus.NewWriter(manager)
		first := read(r.widget())
		r.reconcile(writer, first, phase("A"))
		atA := read(first)
		w := r.reconcile(writer, first, phase("B"))
		r.wantRequests(2)
		atA.DeepCopyInto(w)
		wantConflict(t, r.apply(writer, changed(w, count(1))))

		if err := r.apply(writer, begin(writer, atA, phase("A"))); err == nil {
			wantEqual(t, "the phase", r.live(first).Status.Phase, "A")
		} else {
			wantConflict(t, err)
		}
		r.updateStatus(first, count(5))
		wantEqual(t, "the count after Begin", begin(writer, read(first)).Status.Count, 5)
		r.reconcile(writer, read(first), phase("C"))
		r.requests()
		r.reconcile(writer, read(first), phase("C"))
		r.wantRequests(0)
		wantStatus(t, r.live(first).Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "C", Count: 5})
	})
}

func TestAWriteThatARestoreUndidIsMadeAgain(t *testing.T) {
	type subject struct {
		*rig
		writer *widgetstatus.Writer
		widget *v1.Widget
		cause  string
	}
	var subjects []subject
	now := time.Now()
	for _, typed := range []bool{false, true} {
		for _, cause := range []string{"the cache goes back", "the generation goes back", "the cache stays behind", "the undone writes cancel out"} {
			r, writer := newRig(t, typed), widgetstatus.NewWriter(manager, widgetstatus.WithClock(func() time.Time { return now }))
			subjects = append(subjects, subject{r, writer, r.reconcile(writer, r.widget(), phase("A")), cause})
		}
	}
	restore := apiserver.Backup(t)
	for _, s := range subjects {
		if s.cause == "the generation goes back" {
			s.editSpec(s.widget)
		}
		s.reconcile(s.writer, s.live(s.widget), phase("B"))
		switch s.cause {
		case "the cache stays behind":
		case "the undone writes cancel out":
			s.reconcile(s.writer, s.live(s.widget), phase("A"))
			s.reconcile(s.writer, s.live(s.widget), phase("A"))
		default:
			s.reconcile(s.writer, s.live(s.widget), phase("B"))
		}
	}

	config := restore()
	admin, err := client.New(config, client.Options{Scheme: scheme})
	must(t, err)
	start := now
	for _, s := range subjects {
		s.admin = admin
		s.connect(rest.CopyConfig(config))
		wantEqual(t, "the restored phase", s.live(s.widget).Status.Phase, "A")
		if now = start; s.cause == "the cache stays behind" {
			now = start.Add(time.Minute)
		}
		// Begin may catch the first copy up with a status that is no more.
		written := begin(s.writer, s.live(s.widget), phase("B"))
		if err := s.apply(s.writer, written); err != nil {
			wantConflict(t, err)
			written = s.reconcile(s.writer, s.live(s.widget), phase("B"))
		}
		wantEqual(t, "the copy's version when "+s.cause, written.ResourceVersion, s.live(s.widget).ResourceVersion)
		wantEqual(t, "the phase when "+s.cause, s.live(s.widget).Status.Phase, "B")
		s.requests()
		s.reconcile(s.writer, s.live(s.widget), phase("B"))
		s.wantRequests(0)
	}
}

func TestALongLagCostsOneReadAndNoConflict(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		now := time.Now()
		writer, cached := widgetstatus.NewWriter(manager, widgetstatus.WithClock(func() time.Time { return now })), r.widget()
		r.reconcile(writer, cached, phase("A"))
		r.requests()
		now = now.Add(time.Minute)
		for range 3 {
			r.reconcile(writer, cached, phase("A"))
		}
		wantEqual(t, "the requests", strings.Join(r.requests(), " "), "GET")
		now = now.Add(time.Hour)
		r.reconcile(writer, r.live(cached), phase("A"))
		r.wantRequests(0)
	})
}
