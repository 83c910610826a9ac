package wrangler

import (
	"context"

	"github.com/rancher/wrangler/v3/pkg/condition"
	"github.com/rancher/wrangler/v3/pkg/generic"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/libraries/api"
)

type handler struct {
	sources generic.ControllerInterface[*api.Source, *metav1.List]
}

func (h *handler) register(ctx context.Context) {
	h.sources.OnChange(ctx, "fetch", h.fetch)
	h.sources.OnRemove(ctx, "forget", h.forget)
}

func (h *handler) fetch(_ string, s *api.Source) (*api.Source, error) {
	condition.Cond("Fetched").True(s) // want cachemutation
	return h.sources.UpdateStatus(s)  // want cachedstatus // want unguardedupdate
}

func (h *handler) forget(_ string, s *api.Source) (*api.Source, error) {
	return h.sources.Update(s) // strict unguardedupdate
}
