//go:build go1.24

package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A refusal is an error that ends an Apply, whatever its HTTP status.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// statusOf returns the server's answer, or the zero Status if there was none.
func statusOf(err error) metav1.Status {
	var answer apierrors.APIStatus
	if errors.As(err, &answer) {
		return answer.Status()
	}
	return metav1.Status{}
}

// outcomeOf tells a definite no from an error that leaves a write's fate open.
func outcomeOf(err error) Outcome {
	if code := statusOf(err).Code; errors.As(err, new(refusal)) || code/100 == 4 && code != http.StatusRequestTimeout {
		return Refused
	}
	return Failed
}

// didNotApply reports whether a JSON patch failed a test or missed a path. The
// server says only that it is invalid, and gives no cause.
func didNotApply(err error) bool {
	if err == nil || errors.As(err, new(refusal)) {
		return false
	}
	if status := statusOf(err); status.Code != 0 {
		return apierrors.IsInvalid(err) && !strings.Contains(status.Message, "admission webhook") && (status.Details == nil || len(status.Details.Causes) == 0)
	}
	return mentions(err, "testing value /", "operation does not apply", "error in test for path") // from a fake client
}

// cannotApply reports whether an apply failed for being one. The server gives no
// reason if it cannot merge the stored object, or cannot store the managedFields.
func cannotApply(err error) bool {
	status := statusOf(err)
	passing := mentions(err, "etcdserver: ") && !mentions(err, "too large")
	return status.Code == http.StatusInternalServerError && status.Reason == metav1.StatusReasonUnknown && !passing ||
		apierrors.IsRequestEntityTooLargeError(err) || apierrors.IsUnsupportedMediaType(err) ||
		mentions(err, "apply patches are not supported in the fake client", "PatchType is not supported")
}

// lacksAValue reports whether the result of a write had no value where it needs one.
func lacksAValue(err error) bool {
	return apierrors.HasStatusCause(err, metav1.CauseTypeFieldValueRequired) || apierrors.HasStatusCause(err, "FieldValueTypeInvalid")
}

func mentions(err error, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
}

// explain adds the cause to errors that hide it.
func (a *application[T, S]) explain(ctx context.Context, err error) error {
	switch {
	case apierrors.IsNotFound(err):
		if live, getErr := a.client.Get(ctx, a.meta); getErr == nil && a.sameObject(live) {
			// Not a NotFound, which callers ignore.
			return refusal{errors.New("the object exists but has no status subresource: enable it in the CRD " +
				"(+kubebuilder:subresource:status), or in a fake client with WithStatusSubresource")}
		}
	case mentions(err, "field not declared in schema") && !mentions(err, "typed live object"), mentions(err, "strict decoding error: unknown field"):
		return refusal{fmt.Errorf("the CRD in the cluster is older than this program and does not declare the field; update the CRD: %w", err)}
	}
	return err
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
