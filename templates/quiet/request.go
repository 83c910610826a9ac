//go:build go1.24

package quiet

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// A request is an update, patch or apply, with the parts set aside that differ
// from pass to pass only because the caller's copy does.
type request struct {
	key  hash.Digest    // of the target, the verb, the options and the rest of the body
	body map[string]any // nil for a JSON patch

	lock          string      // the resourceVersion in the body
	status        hash.Digest // zero if there is none
	managedFields hash.Digest // zero if there are none

	empty  bool // a patch that says nothing, but for its lock
	pinned bool // what it does may depend on the status, and so on the exact version
}

// parse returns nil for a body that it does not understand. An update has no patchType.
func (w *write) parse(patchType types.PatchType, data []byte, options string) *request {
	r := &request{pinned: w.subresource != ""}
	var rest hash.Digest
	var ok bool
	switch patchType {
	case types.JSONPatchType:
		rest, ok = r.parseOperations(data)
	case "", types.MergePatchType, types.StrategicMergePatchType, types.ApplyPatchType:
		rest, ok = r.parseObject(patchType, data)
	}
	if !ok {
		return nil
	}
	if patchType == types.StrategicMergePatchType && !isBuiltIn(w.form.Group) {
		r.empty = false // a custom resource refuses it
	}
	r.key = w.target.id().And(hash.Of(w.wanted)).And(rest).With(w.subresource, string(patchType), options)
	return r
}

func (r *request) parseObject(patchType types.PatchType, data []byte) (rest hash.Digest, ok bool) {
	var err error
	if patchType == types.ApplyPatchType {
		data, err = yaml.ToJSON(data)
	}
	if err != nil || utiljson.Unmarshal(data, &r.body) != nil || r.body == nil {
		return 0, false
	}
	metadata, _ := r.body["metadata"].(map[string]any)
	r.lock, _ = metadata["resourceVersion"].(string)
	r.status = hash.JSON(r.body["status"])

	aside, asideInMetadata := []string{}, []string{}
	if metadata != nil {
		aside = append(aside, "metadata")
	}
	if r.lock != "" {
		asideInMetadata = append(asideInMetadata, "resourceVersion")
	}
	if patchType != "" && patchType != types.ApplyPatchType {
		r.empty = len(r.body) == len(aside) && len(metadata) == len(asideInMetadata)
	}
	if patchType == "" {
		aside = append(aside, "apiVersion", "kind") // a typed copy has them or not
	}
	if r.status != 0 && !r.pinned {
		aside = append(aside, "status")
	}
	if patchType != types.ApplyPatchType { // which may not have any
		r.managedFields = hash.JSON(metadata["managedFields"])
		asideInMetadata = append(asideInMetadata, "managedFields")
	}
	return hash.Object(r.body, aside...).And(hash.Object(metadata, asideInMetadata...)).And(hash.Of(r.lock != "")), true
}

func (r *request) parseOperations(data []byte) (rest hash.Digest, ok bool) {
	var operations []map[string]any
	if utiljson.Unmarshal(data, &operations) != nil || operations == nil {
		return 0, false
	}
	r.empty = len(operations) == 0
	for _, operation := range operations {
		if version, ok := operation["value"].(string); ok && operation["path"] == "/metadata/resourceVersion" &&
			(operation["op"] == "test" || operation["op"] == "replace") && r.lock == "" && version != "" {
			r.lock = version
			delete(operation, "value")
		} else if movesWithStatus(operation["path"]) || movesWithStatus(operation["from"]) {
			r.pinned = true
		}
		rest = rest.And(hash.Object(operation))
	}
	return rest, true
}

// movesWithStatus reports whether a status write can change what a JSON pointer points to.
func movesWithStatus(pointer any) bool {
	path, ok := pointer.(string)
	return ok && slices.ContainsFunc([]string{"/status/", "/metadata/resourceVersion/", "/metadata/managedFields/"}, func(moving string) bool {
		return strings.HasPrefix(path+"/", moving) || strings.HasPrefix(moving, path+"/")
	})
}
