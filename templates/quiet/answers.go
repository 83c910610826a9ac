//go:build go1.24

package quiet

import (
	"context"
	"encoding/json"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/ctrlclient"
	"github.com/statuskit/statuskit/templates/internal/hash"
	"github.com/statuskit/statuskit/templates/internal/version"
)

// answers holds the newest answer about each object, in each form. One stays
// after a read has shown it, since the informer of another form may lag.
type answers struct {
	byTarget *store[hash.Digest, []answer]
	decoded  *store[decodedKey, client.Object] // the few that reads have asked for
}

type decodedKey struct {
	data *byte // the first of an answer's
	form form
}

// An answer is kept as JSON, which is compact and whose size is known.
type answer struct {
	revision
	form form
	data []byte
}

const (
	answerSize    = 384 // without its data
	decodedFactor = 32  // a generous ratio of an object's size to its JSON's
)

func newAnswers() *answers {
	return &answers{newStore[hash.Digest, []answer](answerBytes), newStore[decodedKey, client.Object](decodedBytes)}
}

// keep adds an answer that came after the known revisions. It replaces those
// even if their versions are higher, since then the server has gone back.
func (a *answers) keep(f form, obj client.Object, known []revision) {
	data, err := json.Marshal(obj)
	if err != nil {
		return
	}
	added := answer{revisionOf(obj), f, data}
	wentBack := slices.ContainsFunc(known, func(k revision) bool { return version.Older(added.version, k.version) })
	a.byTarget.update(f.target(obj).id(), func(old []answer) ([]answer, int) {
		kept, size := []answer{added}, answerSize+cap(data)
		for _, o := range old {
			if !wentBack && (version.Older(added.version, o.version) || !f.holds(o.form)) {
				kept, size = append(kept, o), size+answerSize+cap(o.data)
			}
		}
		return kept, size
	})
}

// newest returns the newest answer that holds form f, or one with no data.
func (a *answers) newest(t target, f form) (newest answer) {
	all, _ := a.byTarget.get(t.id())
	for _, candidate := range all {
		if candidate.form.holds(f) && (newest.data == nil || version.Older(newest.version, candidate.version)) {
			newest = candidate
		}
	}
	return newest
}

// open returns a copy of an answer in form f, or nil if it does not decode.
func (c *quietClient) open(a answer, f form) client.Object {
	key := decodedKey{&a.data[0], f}
	obj, ok := c.answers.decoded.get(key)
	if !ok {
		if obj = c.decode(a.data, f); obj == nil {
			return nil
		}
		c.answers.decoded.put(key, obj, decodedFactor*len(a.data))
	}
	return obj.DeepCopyObject().(client.Object)
}

// fetch stands in for an answer that cannot serve, and returns nil if it cannot
// either. It reads past the cache, and so starts no informer.
func (c *quietClient) fetch(ctx context.Context, t target, f form) client.Object {
	whole := form{f.GroupVersionKind, levelUnstructured}
	obj := c.newObject(whole, t.ObjectKey)
	if ctrlclient.GetLive(ctx, c.wrapped, "", obj) != nil {
		return nil
	}
	c.answers.keep(whole, obj, nil)
	return c.convert(obj, f)
}
