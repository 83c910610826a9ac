//go:build go1.24

package children

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	bracketed = regexp.MustCompile(`^\[((?:` + quotedText + `|[^"\]])+)\]`)
	keyPair   = regexp.MustCompile(`^\s*([^=,"\s]*)\s*=\s*(` + quotedText + `|[^,"]+)\s*(?:,|$)`)
)

// parsePath reads a path into value, of shape at, as users and the API server
// write them. With an error, it returns the part that it understood.
func parsePath(text string, at shape, value any) (path, error) {
	var p path
	for rest := "." + strings.TrimPrefix(text, "."); rest != ""; {
		s, after, err := parseStep(rest, at, value)
		if value = s.in(value); err == nil && value == nil {
			err = at.check(s)
		}
		if err != nil && len(p) > 0 {
			return p, fmt.Errorf("%s %w", p, err)
		} else if err != nil {
			return nil, fmt.Errorf("the object %w", err)
		}
		if s.isEntry() {
			at = at.entry()
		} else {
			at = at.field(s.field)
		}
		p, rest = append(p, s), after
	}
	return p, nil
}

func parseStep(text string, at shape, value any) (s step, rest string, err error) {
	if name, ok := strings.CutPrefix(text, "."); ok {
		end := nameLength(name, at, value)
		if end == 0 {
			return s, "", errors.New("is followed by an empty name")
		}
		return step{field: name[:end]}, name[end:], nil
	}
	match := bracketed.FindStringSubmatch(text)
	if match == nil {
		return s, "", fmt.Errorf("is followed by %s, which is neither .field nor [key=value]", text)
	}
	inside, rest := match[1], text[len(match[0]):]
	if name, err := strconv.Unquote(inside); err == nil {
		return step{field: name}, rest, nil
	}
	if _, isObject := value.(object); (isObject || at.kind() == reflect.Map) && !strings.Contains(inside, "=") {
		return step{field: inside}, rest, nil
	}
	if index, err := strconv.Atoi(inside); err == nil && index >= 0 {
		return step{index: index + 1}, rest, nil
	}
	s.keys = object{}
	for inside != "" {
		var key any
		pair := keyPair.FindStringSubmatch(inside)
		if pair == nil || utiljson.Unmarshal([]byte(pair[2]), &key) != nil {
			return s, "", fmt.Errorf(`is followed by %s; an entry is named as in [name="app"] or [port=80]`, match[0])
		}
		s.keys[pair[1]], inside = key, inside[len(pair[0]):]
	}
	return s, rest, nil
}

// nameLength finds the end of the name that starts text. Keys of maps may hold dots.
func nameLength(text string, at shape, value any) int {
	if at.kind() == reflect.Map && at.field("").isScalar() {
		return len(text)
	}
	end := strings.IndexAny(text+".", ".[")
	fields, _ := value.(object)
	for name := range fields {
		if rest, ok := strings.CutPrefix(text, name); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			end = max(end, len(name))
		}
	}
	return end
}

// check says why no value of this shape can have what s leads to.
func (s shape) check(next step) error {
	switch {
	case s.kind() == reflect.Invalid:
		return nil
	case next.isEntry() && s.kind() != reflect.Slice:
		return errors.New("is not a list")
	case next.isEntry():
		for _, key := range sortedKeys(next.keys) {
			if key == "" && s.entry().isScalar() {
				continue
			}
			if err := s.entry().check(step{field: key}); err != nil {
				return fmt.Errorf("has no entries with a field %q", key)
			}
			if _, isText := next.keys[key].(string); s.entry().field(key).isScalar() && isText != (s.entry().field(key).kind() == reflect.String) {
				return fmt.Errorf("has entries whose %s is a %s", key, s.entry().field(key).kind())
			}
		}
		return nil
	case s.kind() == reflect.Slice:
		return errors.New(`is a list; name an entry, as in [name="app"]`)
	case s.kind() == reflect.Map, s.open, s.field(next.field).typ != nil:
		return nil
	}
	return fmt.Errorf("has no field %q", next.field)
}
