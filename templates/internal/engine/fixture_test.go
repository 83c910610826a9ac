package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

type thing struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            thingStatus `json:"status"`
}

type thingStatus struct {
	Count      int64              `json:"count,omitempty"`
	Note       string             `json:"note,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (s *thingStatus) DeepCopy() *thingStatus {
	c := *s
	c.Conditions = slices.Clone(s.Conditions)
	return &c
}

var thingKind = &Kind[thing, thingStatus]{
	GVK:     schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Thing"},
	Meta:    func(obj *thing) *metav1.ObjectMeta { return &obj.ObjectMeta },
	Status:  func(obj *thing) *thingStatus { return &obj.Status },
	BuiltIn: true, // the script holds a thing as its Go type
	Root:    Shape{Struct: "status"},
	Schema: Schema{
		"status":    {Fields: map[string]Shape{"count": {}, "note": {}, "conditions": {List: &Shape{Struct: "condition"}, Keys: []string{"type"}}}},
		"condition": {Condition: &ConditionRules{MaxMessage: 100, TransitionTime: "lastTransitionTime"}},
	},
}

// script is a Client that holds one object and fails on cue. It is for the
// engine's own bookkeeping: what a server does is tested on a real one.
type script struct {
	stored     thing
	requests   string // P for each patch, G for each read
	loseAnswer bool   // to the next patch, after storing it
	loseWrite  bool   // the next patch never arrives
}

func newScript() *script {
	return &script{stored: thing{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "uid", ResourceVersion: "9", Generation: 1}}}
}

func (s *script) copy() *thing { return &thing{s.stored.ObjectMeta, *s.stored.Status.DeepCopy()} }

// touch is a write by someone else.
func (s *script) touch() {
	s.stored.Labels = map[string]string{"after": s.stored.ResourceVersion}
	s.bump()
}

func (s *script) bump() {
	version, _ := strconv.Atoi(s.stored.ResourceVersion)
	s.stored.ResourceVersion = strconv.Itoa(version + 1)
}

func (s *script) PatchStatus(_ context.Context, _ *metav1.ObjectMeta, kind types.PatchType, body []byte, _ *metav1.PatchOptions) (*thing, error) {
	s.requests += "P"
	if s.loseWrite {
		s.loseWrite = false
		return nil, errors.New("no route")
	}
	doc, err := jsonpatch.MergePatch(marshal(s.stored), body)
	if patch, decodeErr := jsonpatch.DecodePatch(body); kind == types.JSONPatchType && decodeErr == nil {
		doc, err = patch.Apply(marshal(s.stored))
	}
	var next thing
	if err := errors.Join(err, utiljson.Unmarshal(doc, &next)); err != nil {
		return nil, err
	}
	if next.ResourceVersion != s.stored.ResourceVersion {
		return nil, apierrors.NewConflict(schema.GroupResource{}, "a", errors.New("stale"))
	}
	s.stored = next
	s.bump()
	if s.loseAnswer {
		s.loseAnswer = false
		return nil, errors.New("connection reset")
	}
	return s.copy(), nil
}

func (s *script) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*thing, error) {
	return s.Get(ctx, key)
}

func (s *script) Get(context.Context, *metav1.ObjectMeta) (*thing, error) {
	s.requests += "G"
	return s.copy(), nil
}

// apply expects an Apply to make these requests and to end in "ok", "conflict" or "error".
func (s *script) apply(t *testing.T, w *Writer[thing, thingStatus], obj *thing, requests, result string) {
	t.Helper()
	s.requests = ""
	err := w.Apply(t.Context(), s, obj)
	got := "ok"
	if apierrors.IsConflict(err) {
		got = "conflict"
	} else if err != nil {
		got = "error"
	}
	if s.requests != requests || got != result {
		t.Fatalf("Apply made the requests %q and returned %v; want %q and %s", s.requests, err, requests, result)
	}
}
