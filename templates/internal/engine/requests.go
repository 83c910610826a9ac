//go:build go1.24

package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// write carries out p and checks that all of it was stored.
func (a *application[T, S]) write(ctx context.Context, p *plan) error {
	schema, root := a.kind.Schema, a.kind.Root
	jsonPatch := a.needsJSONPatch(p)
	if err := a.send(ctx, p, jsonPatch); err != nil {
		return err
	}
	if !jsonPatch && schema.missing(root, "status", p.next, a.stored) != "" {
		// The apply took others' parts away: this manager had applied them
		// before, or a list is atomic where the Go type says otherwise.
		repair := &plan{stored: a.stored, next: object{}, mine: p.mine}
		maps.Copy(repair.next, a.stored)
		maps.Copy(repair.next, p.next)
		if err := a.send(ctx, repair, true); err != nil {
			return refusal{fmt.Errorf("putting back other writers' parts, which the apply removed (does each writer have its own field manager?): %w", err)}
		}
	}
	if lost := schema.missing(root, "status", p.next, a.stored); lost != "" {
		return refusal{fmt.Errorf("the server dropped %s: %s", lost, outdatedCRD)}
	}
	return nil
}

// send makes one request, and takes in its result.
func (a *application[T, S]) send(ctx context.Context, p *plan, jsonPatch bool) error {
	schema, root, lock := a.kind.Schema, a.kind.Root, a.locked.version
	opts := metav1.PatchOptions{FieldManager: a.manager}
	var result *T
	var err error
	if jsonPatch {
		opts.FieldValidation = metav1.FieldValidationStrict // or an old CRD drops fields in silence
		result, err = a.client.PatchStatus(ctx, a.meta, types.JSONPatchType, schema.jsonPatchBody(root, lock, p), opts)
	} else {
		force := true
		opts.Force = &force
		result, err = a.client.PatchStatus(ctx, a.meta, types.ApplyPatchType, applyBody(a.kind.GVK, a.meta, lock, a.applied(p)), opts)
	}
	before, _ := a.owned.split(p.stored)
	if err != nil {
		if apierrors.IsConflict(err) {
			// It may be with this very write: client-go resends after some server errors.
			a.history.mayHaveWritten(a.meta.UID, 0, &unanswered{lock: lock})
		} else if outcomeOf(err) == Failed {
			a.history.mayHaveWritten(a.meta.UID, a.note.generation, &unanswered{lock, schema.transitions(root, before, p.mine)})
			if a.trusted {
				a.note.unanswered = p.mine
				a.notes.swap(a.obj, a.note)
			}
		}
		return err
	}
	if !a.sameObject(result) {
		return a.notFound()
	}

	a.locked = a.kind.snapshot(result)
	a.history.wrote(a.meta.UID, a.note.generation, lock, a.locked)
	if a.meta.ResourceVersion == lock { // so obj's spec and metadata are those of the new version too
		a.meta.ResourceVersion = a.locked.version
		if a.meta.ManagedFields != nil {
			a.meta.ManagedFields = a.kind.Meta(result).ManagedFields
		}
	}
	a.adopt(a.locked)
	a.note.snapshot, a.note.objectVersion = a.locked, a.meta.ResourceVersion
	if a.stored, err = a.kind.encode(&a.locked.status); err != nil {
		return err
	}
	after, _ := a.owned.split(a.stored)
	a.transitions = append(a.transitions, schema.transitions(root, before, after)...)
	return nil
}

// afterFailure returns nil if the write failed only because someone else wrote
// first, and may be tried again.
func (a *application[T, S]) afterFailure(ctx context.Context, p *plan, err error, tries int) error {
	lock := a.locked.version
	// A JSON patch can fail on a changed object before its lock is looked at.
	raced := apierrors.IsConflict(err) || apierrors.IsInvalid(err) && a.needsJSONPatch(p)
	if err = a.explain(ctx, err); !raced || errors.As(err, new(refusal)) {
		return err
	}
	if err := a.refresh(ctx); err != nil {
		return err
	}
	if apierrors.IsInvalid(err) && a.locked.version == lock {
		return err
	}
	if tries == maxTries {
		return a.conflict("others wrote to the object %d times running", tries)
	}
	return nil
}

// read returns the object as the server has it now.
func (a *application[T, S]) read(ctx context.Context) (*T, error) {
	live, err := a.client.GetStatus(ctx, a.meta)
	if err != nil {
		return nil, a.explain(ctx, err)
	}
	if !a.sameObject(live) {
		return nil, a.notFound()
	}
	return live, nil
}

const outdatedCRD = "the CRD in the cluster is older than this program and does not declare the field; update the CRD"

// explain adds the cause to errors that hide it.
func (a *application[T, S]) explain(ctx context.Context, err error) error {
	switch message := err.Error(); {
	case apierrors.IsNotFound(err):
		if live, getErr := a.client.Get(ctx, a.meta); getErr == nil && a.sameObject(live) {
			// Not a NotFound, which callers ignore.
			return refusal{errors.New("the object exists but has no status subresource: enable it in the CRD " +
				"(+kubebuilder:subresource:status), or in a fake client with WithStatusSubresource")}
		}
	case strings.Contains(message, "field not declared in schema"), strings.Contains(message, "strict decoding error: unknown field"):
		return refusal{fmt.Errorf("%s: %w", outdatedCRD, err)}
	case strings.Contains(message, "apply patches are not supported in the fake client"), strings.Contains(message, "PatchType is not supported"):
		return refusal{fmt.Errorf("this fake client is too old for server-side apply; use controller-runtime v0.22 or later, or envtest: %w", err)}
	}
	return err
}

func (a *application[T, S]) sameObject(other *T) bool {
	return a.meta.UID == "" || a.meta.UID == a.kind.Meta(other).UID
}

func (a *application[T, S]) resource() schema.GroupResource {
	return schema.GroupResource{Group: a.kind.GVK.Group, Resource: a.kind.GVK.Kind}
}

func (a *application[T, S]) notFound() error {
	return fmt.Errorf("it was deleted and created again: %w", apierrors.NewNotFound(a.resource(), a.meta.Name))
}

func (a *application[T, S]) conflict(format string, args ...any) error {
	return apierrors.NewConflict(a.resource(), a.meta.Name, fmt.Errorf(format, args...))
}

// A refusal is an error that ends an Apply, whatever its HTTP status.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// outcomeOf tells a definite no from an error that leaves a write's fate open.
func outcomeOf(err error) Outcome {
	var status apierrors.APIStatus
	if errors.As(err, new(refusal)) || errors.As(err, &status) && status.Status().Code/100 == 4 && status.Status().Code != http.StatusRequestTimeout {
		return Refused
	}
	return Failed
}
