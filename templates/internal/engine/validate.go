//go:build go1.24

package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// ConditionRules describes a condition struct.
type ConditionRules struct {
	Type, Status, Reason Text
	MaxMessage           int      // in runes, or for a built-in kind in bytes
	TransitionTime       string   // the JSON name of the field, if there is one
	UpdateTimes          []string // times that move with any change, unless the caller sets them
}

// Text is what the schema demands of a string.
type Text struct {
	Required  bool
	MaxLength int
	Pattern   *regexp.Regexp
	Enum      []string
}

func (t Text) check(text string, present bool) error {
	switch {
	case t.Required && text == "":
		return errors.New("must not be empty")
	case !present:
		return nil
	case t.MaxLength > 0 && utf8.RuneCountInString(text) > t.MaxLength:
		return fmt.Errorf("must not be longer than %d characters", t.MaxLength)
	case t.Pattern != nil && !t.Pattern.MatchString(text):
		return fmt.Errorf("must match %s", t.Pattern)
	case t.Enum != nil && !slices.Contains(t.Enum, text):
		return fmt.Errorf("must be one of %q", t.Enum)
	}
	return nil
}

// validate finds what the server would refuse with a less helpful error. It
// passes what is already stored, as the CRD may be laxer than the Go types.
func (s Schema) validate(root Shape, status, stored object) (err error) {
	s.walk(root, "status", status, stored, func(n node) { err = errors.Join(err, n.validate()) })
	return err
}

func (n node) validate() error {
	var errs []error
	//statusgen:if Keys
	for name, field := range n.Fields {
		list, _ := n.fields[name].([]any)
		if !field.Merged {
			continue
		}
		for i, label := range field.labels(list) {
			if key := field.key(list[i]); key != label && field.byLabel(n.other[name])[label] == nil {
				errs = append(errs, fmt.Errorf("%s.%s: duplicate entries for %s", n.path, name, key))
			}
		}
	}
	//statusgen:if Condition
	if rules := n.Condition; rules != nil {
		check := func(name string, rule Text) {
			text, present := n.fields[name].(string)
			if err := rule.check(text, present); err != nil && (n.other == nil || n.fields[name] != n.other[name]) {
				errs = append(errs, fmt.Errorf("%s: invalid %s %.80q: %w", n.path, name, text, err))
			}
		}
		check("type", rules.Type)
		check("status", rules.Status)
		check("reason", rules.Reason)
	}
	return errors.Join(errs...)
}

// cutMessage shortens a condition's message to what the server takes.
// encoding/json has already replaced invalid UTF-8.
func (n node) cutMessage(inBytes bool) {
	message, _ := n.fields["message"].(string)
	if n.Condition == nil || len(message) <= n.Condition.MaxMessage || message == n.other["message"] {
		return
	}
	if inBytes {
		n.fields["message"] = strings.ToValidUTF8(message[:n.Condition.MaxMessage], "")
		return
	}
	runes := []rune(message)
	n.fields["message"] = string(runes[:min(len(runes), n.Condition.MaxMessage)])
}
