package writer

import (
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// This file is the model: the promises, stated over the versions that the server
// has stored. It knows nothing of how the writer keeps them.

// memory is what one controller has done to one object. Versions are indexes
// into the history, and 0 means none.
type memory struct {
	landed       int       // its last write that was stored
	acknowledged int       // its last write that it knows was stored
	generation   int64     // the highest among those that it knows were stored
	tried        int64     // the highest generation that it has sent
	sent         int       // how many of its Applies have sent a request
	inDoubt      bool      // a request has failed since its last acknowledged write
	restored     bool      // since then, and it may not have noticed
	heard        time.Time // when that write was
}

// lagAllowed is for how long a Writer may take its last write on trust.
const lagAllowed = 10 * time.Second

func (m *memory) restore(version int) {
	m.landed, m.acknowledged, m.generation, m.restored = version, 0, 0, true
}

// rehearsed allows for a dry run whose answer was lost, as the Writer cannot know what it was.
func (m *memory) rehearsed(a *attempt) {
	if a.disturbed {
		m.inDoubt, m.tried = true, max(m.tried, a.generation)
	}
	a.disturbed, a.overtaken = false, 0
}

func (c *controller) memoryOf(obj client.Object) *memory {
	uid := string(obj.GetUID())
	if c.memory[uid] == nil {
		c.memory[uid] = &memory{}
	}
	return c.memory[uid]
}

// attempt is one Apply and what became of it.
type attempt struct {
	*pass
	want       share
	generation int64
	overtaken  int  // writes by someone else while it ran
	disturbed  bool // a request or an answer was lost or refused
	wrote      []int
	requests   []string
	err        error
}

// storedSince reports whether any version of obj, from the given one on, has share s.
func (h *history) storedSince(version int, obj client.Object, who role, s share) bool {
	return slices.ContainsFunc(h.versions[version:], func(v client.Object) bool {
		return v.GetUID() == obj.GetUID() && h.kind.share(v, who) == s
	})
}

func (h *history) judgeBegin(c *controller, p *pass) {
	h.require(len(h.requests()) == 0, "Begin sends no request")
	h.require(p.begun.restored || h.storedSince(max(c.cache, p.begun.acknowledged), p.obj, c.who, p.base), "Begin catches a copy up with the writer's last write")
	h.judgeVersion(p.obj)
}

// judgeVersion checks that an Update of obj could erase nobody's edit.
func (h *history) judgeVersion(obj client.Object) {
	i := slices.IndexFunc(h.versions, func(v client.Object) bool { return v.GetResourceVersion() == obj.GetResourceVersion() })
	h.require(i >= 0 && sameButForStatus(h.versions[i], obj), "a copy's resourceVersion is never newer than its spec and metadata")
}

// sameButForStatus relies on each edit of the spec raising the generation.
func sameButForStatus(a, b client.Object) bool {
	return a.GetUID() == b.GetUID() && a.GetGeneration() == b.GetGeneration() && maps.Equal(a.GetAnnotations(), b.GetAnnotations())
}

func (h *history) judgeApply(c *controller, a attempt) {
	m := c.memoryOf(a.obj)
	h.require(len(a.wrote) <= 1, "an Apply is stored whole or not at all")
	for _, version := range a.wrote {
		h.judgeWrite(c, a, h.versions[version-1], h.versions[version])
	}
	if a.err == nil {
		h.judgeSuccess(c, a)
	} else if !a.disturbed {
		h.judgeRefusal(c, a)
	}
	h.judgeVersion(a.obj)

	if len(a.requests) > 0 {
		m.sent, m.tried = m.sent+1, max(m.tried, a.generation)
	}
	m.inDoubt = m.inDoubt || a.disturbed
	if len(a.wrote) > 0 {
		m.landed = a.wrote[0]
		if !a.disturbed {
			m.acknowledged, m.generation, m.inDoubt = m.landed, max(m.generation, a.generation), false
			m.restored, m.heard = false, h.now
		}
	}
}

func (h *history) judgeWrite(c *controller, a attempt, before, after client.Object) {
	m, was, is := c.memoryOf(a.obj), h.kind.share(before, c.who), h.kind.share(after, c.who)
	h.require(after.GetUID() == a.obj.GetUID(), "nothing lands on a re-created object")
	h.require(was == a.base || a.accountsFor(was), "nothing computed from outdated parts is stored")
	h.require(is.generation >= was.generation || was.generation > before.GetGeneration(), "observedGeneration never goes back")
	h.require(a.generation >= m.generation, "nothing is stored for an older generation")
	h.require(m.acknowledged == a.begun.acknowledged, "of two copies begun at one status, only one writes")
	h.require(is.timeless() == a.want, "what was set is what is stored")
	h.require(h.kind.share(after, c.who.other()) == h.kind.share(before, c.who.other()), "the other writer's parts stay")
	h.require(sameButForStatus(before, after), "spec and metadata stay")
	h.require(is.condition != was.condition || is.since == was.since, "the transition time moves only with the status")
	h.require(a.err == nil || a.disturbed, "an Apply that refuses writes nothing")
	if !a.disturbed && before == h.versions[a.cached] {
		h.require(a.obj.GetResourceVersion() == after.GetResourceVersion(), "the copy gets the new resourceVersion when nobody wrote in between")
	}
}

// accountsFor reports whether a copy that was read again can take a stored share for
// its own work: each part is as the caller wants it, or as it was before that read.
func (a attempt) accountsFor(stored share) bool {
	if a.noted == nil {
		return false
	}
	noted := *a.noted
	if a.cached < a.begun.acknowledged {
		noted = a.want // the read has taken the copy back behind a write
	}
	return (stored.value == a.want.value || stored.value == noted.value) && (stored.condition == a.want.condition || stored.condition == noted.condition)
}

func (h *history) judgeSuccess(c *controller, a attempt) {
	m := c.memoryOf(a.obj)
	if len(a.wrote) == 0 {
		// Silence is right if the wanted parts stood after this writer's last write.
		// It cannot know of what others did to them since.
		h.require(slices.ContainsFunc(h.versions[m.landed:], func(v client.Object) bool {
			return v.GetUID() == a.obj.GetUID() && h.kind.share(v, c.who).timeless() == a.want
		}), "a write is not skipped because a stale copy happens to match")
	}
	doubt := m.inDoubt || m.restored || a.noted != nil || a.lagged && h.now.Sub(m.heard) > lagAllowed
	if a.want == a.base.timeless() && !doubt && m.sent == a.begun.sent && a.generation >= m.tried {
		h.require(len(a.requests) == 0, "no request when the owned parts are unchanged")
	}
	if !a.disturbed {
		inBetween := len(h.versions) - 1 - len(a.wrote) - max(a.cached, a.begun.acknowledged)
		h.require(len(a.requests) <= 1+2*inBetween+map[bool]int{true: 1}[doubt], "at most two more requests for each write in between")
	}
}

func (h *history) judgeRefusal(c *controller, a attempt) {
	m := c.memoryOf(a.obj)
	if gone := h.deleted || h.stored().GetUID() != a.obj.GetUID(); gone {
		h.require(apierrors.IsNotFound(a.err), "deletion and re-creation give not found, ahead of any conflict")
		return
	}
	h.require(apierrors.IsConflict(a.err), "a refusal is a conflict")
	outdated := h.kind.share(h.stored(), c.who) != a.base
	rival := m.sent != a.begun.sent
	superseded := a.generation < max(m.tried, h.kind.share(h.stored(), c.who).generation)
	unbegun := a.noted != nil && a.cached < len(h.versions)-1
	h.require(outdated || rival || superseded || unbegun || a.overtaken >= 4, "others' writes do not come back as conflicts")
}
