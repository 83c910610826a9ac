package schema

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Limits is what validation markers demand of a string.
type Limits struct {
	Enum                 []string
	Pattern              string
	MinLength, MaxLength int
	Required             bool
	OmitEmpty            bool
}

// Violation says why the server rejects the text, or returns "".
func (l Limits) Violation(text string) string {
	length := utf8.RuneCountInString(text)
	switch {
	case l.OmitEmpty && text == "" && l.Required:
		return "is required"
	case l.OmitEmpty && text == "":
		return ""
	case length < l.MinLength:
		return fmt.Sprintf("must have a length of at least %d", l.MinLength)
	case l.MaxLength > 0 && length > l.MaxLength:
		return fmt.Sprintf("must have a length of at most %d", l.MaxLength)
	case len(l.Enum) > 0 && !slices.Contains(l.Enum, text):
		return "must be one of " + strings.Join(l.Enum, ", ")
	}
	if pattern := compiled(l.Pattern); pattern != nil && !pattern.MatchString(text) {
		return "must match " + l.Pattern
	}
	return ""
}

var patterns sync.Map

// compiled returns nil for a pattern that Go cannot read.
func compiled(pattern string) *regexp.Regexp {
	cached, ok := patterns.Load(pattern)
	if !ok {
		cached, _ = regexp.Compile(pattern)
		patterns.Store(pattern, cached)
	}
	return cached.(*regexp.Regexp)
}

// parseLimits returns the limits among some markers, or nil if there are none.
func parseLimits(markers []marker) *Limits {
	var limits *Limits
	for _, m := range markers {
		l := *cmp.Or(limits, new(Limits))
		switch m.name {
		case "kubebuilder:validation:Enum":
			l.Enum = nil
			for _, item := range strings.FieldsFunc(strings.Trim(m.value, "{}"), func(r rune) bool { return r == ';' || r == ',' }) {
				l.Enum = append(l.Enum, unquote(item))
			}
		case "kubebuilder:validation:Pattern":
			l.Pattern = unquote(m.value)
		case "kubebuilder:validation:MinLength":
			l.MinLength, _ = strconv.Atoi(m.value)
		case "kubebuilder:validation:MaxLength":
			l.MaxLength, _ = strconv.Atoi(m.value)
		case "kubebuilder:validation:Required", "required":
			l.Required = true
		default:
			continue
		}
		limits = &l
	}
	return limits
}

// Limits returns the limits of a struct's field: its own, or else those of its type.
func (s Schema) Limits(owner *types.Struct, index int) Limits {
	field := owner.Field(index)
	var limits Limits
	if t, ok := types.Unalias(field.Type()).(*types.Named); ok {
		limits = *cmp.Or(s(t.Obj()).Limits, &limits)
	}
	own := cmp.Or(s(field.Origin()).Limits, new(Limits))
	if own.Enum != nil {
		limits.Enum = own.Enum
	}
	limits.Pattern = cmp.Or(own.Pattern, limits.Pattern)
	limits.MinLength, limits.MaxLength = cmp.Or(own.MinLength, limits.MinLength), cmp.Or(own.MaxLength, limits.MaxLength)
	limits.Required = own.Required
	limits.OmitEmpty = strings.Contains(reflect.StructTag(owner.Tag(index)).Get("json"), ",omit")
	return limits
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}
