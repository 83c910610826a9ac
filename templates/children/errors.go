//go:build go1.24

package children

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var errNotOwned = errors.New("not ours")

// IsNotOwned reports whether Apply or Delete left an object alone, because the
// owner is not its controller.
func IsNotOwned(err error) bool { return errors.Is(err, errNotOwned) }

// IsImmutable reports whether Apply failed because a field cannot be changed.
func IsImmutable(err error) bool { return errors.As(err, new(*immutableError)) }

// immutableError names the fields, where the server may echo a whole pod template.
type immutableError struct {
	fields  []string
	refusal error
}

func (e *immutableError) Error() string {
	return strings.Join(e.fields, ", ") + ": immutable, so the object must be deleted to change it"
}

func (e *immutableError) Unwrap() error { return e.refusal }

var (
	quoted = regexp.MustCompile(quotedText)
	// The server has no code for this, and says it in many ways.
	immutability = regexp.MustCompile(`(?i)immutable|(may not|cannot|can not|can't|must not) (be )?(change|update|modif)|` +
		`updates to .* are forbidden|self ?== ?oldSelf|oldSelf ?== ?self`)
)

// asImmutable returns nil unless the server refused to change an immutable field.
func asImmutable(err error) *immutableError {
	var fields []string
	for _, cause := range invalidFields(err) {
		// A value that the server quotes must not pass for its verdict.
		if immutability.MatchString(quoted.ReplaceAllString(cause.Message, "")) && !slices.Contains(fields, cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	if fields == nil {
		return nil
	}
	return &immutableError{fields, err}
}

func causes(err error) []metav1.StatusCause {
	var refusal apierrors.APIStatus
	if !errors.As(err, &refusal) || refusal.Status().Details == nil {
		return nil
	}
	return refusal.Status().Details.Causes
}

func invalidFields(err error) []metav1.StatusCause {
	if !apierrors.IsInvalid(err) {
		return nil
	}
	return causes(err)
}

// fieldConflicts returns the fields for which the server refused an apply without force.
func fieldConflicts(err error) (edits []Revert) {
	for _, cause := range causes(err) {
		if cause.Type == metav1.CauseTypeFieldManagerConflict {
			edit := Revert{Path: strings.TrimPrefix(cause.Field, ".")}
			if _, err := fmt.Sscanf(cause.Message, "conflict with %q", &edit.Manager); err != nil {
				edit.Manager = ""
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// isRefusal reports whether the server has certainly stored nothing.
func isRefusal(err error) bool {
	var refusal apierrors.APIStatus
	return errors.As(err, &refusal) && refusal.Status().Code < http.StatusInternalServerError && refusal.Status().Code != http.StatusRequestTimeout
}

// withoutValues rewrites the server's refusal of a Secret with these contents.
// The server and its webhooks quote values in any encoding, so only the messages
// of errors that come before they look at the object are kept.
func withoutValues(err error, contents ...object) error {
	var refusal apierrors.APIStatus
	if !errors.As(err, &refusal) {
		return err
	}
	status := refusal.Status()
	early := status.Code > http.StatusBadRequest && status.Code < http.StatusInternalServerError && !apierrors.IsInvalid(err)
	if early && !strings.Contains(status.Message, "denied") && !quotesValue(status.Message, contents) {
		return err
	}
	safe := metav1.Status{Status: status.Status, Code: status.Code, Reason: status.Reason, Details: &metav1.StatusDetails{}}
	safe.Message = fmt.Sprintf("the server answered %d %s", status.Code, http.StatusText(int(status.Code)))
	for _, cause := range causes(err) {
		safe.Details.Causes = append(safe.Details.Causes, metav1.StatusCause{Type: cause.Type, Field: cause.Field})
		safe.Message += fmt.Sprintf("; %s: %s", cause.Field, cause.Type)
	}
	safe.Message += " (its message is withheld, since it may quote the Secret)"
	if immutable := new(*immutableError); errors.As(err, immutable) {
		return &immutableError{(*immutable).fields, &apierrors.StatusError{ErrStatus: safe}}
	}
	return &apierrors.StatusError{ErrStatus: safe}
}

func quotesValue(message string, contents []object) bool {
	for _, fields := range contents {
		data, _ := fields["data"].(object)
		for _, value := range data {
			encoded, _ := value.(string)
			plain, _ := base64.StdEncoding.DecodeString(encoded)
			// A shorter text occurs in any message by chance.
			if len(plain) > 3 && (strings.Contains(message, encoded) || strings.Contains(message, string(plain))) {
				return true
			}
		}
	}
	return false
}
