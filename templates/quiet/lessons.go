//go:build go1.24

package quiet

import (
	"encoding/json"
	"slices"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// lessonLife gives a new webhook or default its turn.
const lessonLife = time.Hour

// A lesson says that a request changed nothing on an object in some state.
type lesson struct {
	state
	expires time.Time

	// What the request had, of the parts that its key leaves out.
	sentStatus, sentManagedFields hash.Digest
	echoedStatus                  bool // sentStatus was the object's own
}

// A state sums up an object as the server sent it.
type state struct {
	version       string
	content       hash.Digest // all that a status write leaves alone, the UID included
	status        hash.Digest
	managedFields hash.Digest // zero if there are none, or a cache strips them
	owners        hash.Digest // those of them that are not about the status

	statusIsContent bool // the kind is seen to have no status subresource
}

// stateOf fails for a nil obj, as a conversion that failed gives.
func stateOf(f form, obj client.Object) (state, bool) {
	var body map[string]any
	if data, err := json.Marshal(obj); obj == nil || err != nil || utiljson.Unmarshal(data, &body) != nil {
		return state{}, false
	}
	metadata, _ := body["metadata"].(map[string]any)
	s := state{
		version:       obj.GetResourceVersion(),
		content:       hash.Object(body, "apiVersion", "kind", "metadata", "status").And(hash.Object(metadata, "resourceVersion", "managedFields")),
		status:        hash.JSON(body["status"]),
		managedFields: hash.JSON(metadata["managedFields"]),
	}
	// With no subresource, a change of status is one of content. A custom
	// resource's generation shows that; an aggregated server may keep none.
	if obj.GetGeneration() == 0 && !isBuiltIn(f.Group) {
		s.content = s.content.And(s.status)
	}

	entries, _ := metadata["managedFields"].([]any)
	hasSubresource := false
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		if entry["subresource"] == "status" {
			hasSubresource = true
			continue
		}
		s.owners += hash.Object(entry)
		fields, _ := entry["fieldsV1"].(map[string]any)
		ofStatus, _ := fields["f:status"].(map[string]any)
		s.statusIsContent = s.statusIsContent || len(ofStatus) > 0
	}
	s.statusIsContent = s.statusIsContent && !hasSubresource
	return s, true
}

// learn keeps a lesson if the answer's version existed before the request. That
// it is the newest one known proves nothing: this very request may have made it.
func (w *write) learn() {
	r, got := w.request, revisionOf(w.obj)
	if r == nil || w.form.level == levelMetadata || got.uid == "" || got.version != r.lock && !slices.Contains(w.known, got) {
		return
	}
	if s, ok := stateOf(w.wanted, w.convert(w.obj, w.wanted)); ok {
		w.lessons.put(r.key, lesson{s, time.Now().Add(lessonLife), r.status, r.managedFields, r.status == s.status}, lessonSize)
	}
}

// covers reports whether r changes nothing on an object in state now.
func (l lesson) covers(r *request, now state) bool {
	unmoved := now.version == l.version && now.status == l.status
	switch {
	case now.content != l.content, r.pinned && !unmoved:
		return false
	case now.managedFields != 0 && now.owners != l.owners:
		return false // an apply would take its fields back
	case now.managedFields == 0 && !unmoved && now.status == l.status:
		return false // something changed that the read does not show
	}
	return (r.status == l.sentStatus || l.echoedStatus && r.status == now.status) &&
		(r.managedFields == 0 || r.managedFields == now.managedFields || unmoved && r.managedFields == l.sentManagedFields)
}

// movedTo returns the lesson as it stands once it has covered state now.
func (l lesson) movedTo(now state) lesson {
	if now.version != l.version {
		l.version, l.status, l.sentManagedFields = now.version, now.status, 0
	}
	return l
}
