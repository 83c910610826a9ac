// Package settings reads .statusvet.yaml, the optional file at the top of a module.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// FileName is the name of the file.
const FileName = ".statusvet.yaml"

// Rules has the names that a file may use. It is nil in a program that links only some rules.
var Rules []string

// A Client says how the manager's client is made, which only main can see.
type Client string

// The kinds of client.
const (
	Unstated Client = ""
	Cached   Client = "cached"
	Direct   Client = "direct"
	Quiet    Client = "quiet"
)

// Settings are those of one module. The zero value stands for no file.
type Settings struct {
	File string `yaml:"-"` // where the file is or would be; empty outside a module
	Text []byte `yaml:"-"`

	Enable  []Word `yaml:"enable"` // if any, only these rules run
	Disable []Word `yaml:"disable"`
	Strict  bool   `yaml:"strict"`
	Exclude []Word `yaml:"exclude"`
	Manager Word   `yaml:"client"`
}

// A Word is a string of the file, with its line.
type Word struct {
	Text string
	Line int
}

// UnmarshalYAML keeps the line, for errors and edits.
func (w *Word) UnmarshalYAML(node *yaml.Node) error {
	w.Line = node.Line
	return node.Decode(&w.Text)
}

// For returns the settings of the module around dir. A file in overlay stands in for that on disk.
func For(dir string, overlay map[string][]byte) (*Settings, error) {
	for !hasGoMod(dir) {
		if dir == filepath.Dir(dir) {
			return &Settings{}, nil
		}
		dir = filepath.Dir(dir)
	}
	file := filepath.Join(dir, FileName)
	if text, ok := overlay[file]; ok {
		return Parse(file, text)
	}
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(file, text)
}

func hasGoMod(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// Parse reads the text of a file. Its errors start with the file and the line.
func Parse(file string, text []byte) (*Settings, error) {
	s := &Settings{File: file, Text: text}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(s); err != nil && !errors.Is(err, io.EOF) {
		return nil, s.explain(err)
	}
	if !slices.Contains([]Client{Unstated, Cached, Direct, Quiet}, s.Client()) {
		return nil, s.errorf(s.Manager, "client is %q; want cached, direct or quiet", s.Client())
	}
	if len(s.Enable) > 0 && len(s.Disable) > 0 {
		return nil, s.errorf(s.Disable[0], "enable names the only rules to run, so it does not go with disable")
	}
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if Rules != nil && !slices.Contains(Rules, name.Text) {
			return nil, s.errorf(name, "there is no rule %q; the rules are %s", name.Text, strings.Join(Rules, ", "))
		}
	}
	for _, pattern := range s.Exclude {
		if _, err := path.Match(pattern.Text, ""); err != nil || !fs.ValidPath(path.Clean(pattern.Text)) || pattern.Text == "" ||
			strings.Contains(pattern.Text, `\`) || strings.Contains(pattern.Text, "**") || strings.Contains(pattern.Text, "...") {
			return nil, s.errorf(pattern, "cannot exclude %q; want a file or directory below the module's top, such as hack or cmd/*/legacy.go", pattern.Text)
		}
	}
	return s, nil
}

// yamlWording turns the library's words for our Go types into words for the file.
var yamlWording = strings.NewReplacer(
	" not found in type settings.Settings", " is unknown; the keys are enable, disable, strict, exclude and client",
	"cannot unmarshal", "cannot use", "into []settings.Word", "as a list", "into settings.Settings", "as the settings",
	"into bool", "as true or false", "into string", "as a string", "yaml: unmarshal errors:\n", "",
)

var yamlPlace = regexp.MustCompile(`(?m)^\s*(?:yaml: )?(?:line (\d+): )?`)

func (s *Settings) explain(err error) error {
	return errors.New(yamlPlace.ReplaceAllStringFunc(yamlWording.Replace(err.Error()), func(place string) string {
		return strings.TrimSuffix(s.File+":"+yamlPlace.FindStringSubmatch(place)[1], ":") + ": "
	}))
}

func (s *Settings) errorf(at Word, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.File, at.Line, fmt.Sprintf(format, args...))
}

// Client returns what the file says of the manager's client.
func (s *Settings) Client() Client { return Client(s.Manager.Text) }

// Excludes reports whether a file, or a directory around it, is left out.
func (s *Settings) Excludes(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(s.File), file)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for name := filepath.ToSlash(relative); name != "."; name = path.Dir(name) {
		for _, pattern := range s.Exclude {
			if matches, _ := path.Match(path.Clean(pattern.Text), name); matches { // Parse has checked the pattern
				return true
			}
		}
	}
	return false
}

// WithClient returns the text of the file with the client set. The rest stays as it was written.
func (s *Settings) WithClient(client Client) (string, error) {
	text := string(s.Text)
	if lines := strings.SplitAfter(text, "\n"); s.Manager.Line > 0 && s.Manager.Line <= len(lines) {
		lines[s.Manager.Line-1] = strings.Replace(lines[s.Manager.Line-1], s.Manager.Text, string(client), 1)
		text = strings.Join(lines, "")
	} else {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += "client: " + string(client) + "\n"
	}
	if edited, err := Parse(s.File, []byte(text)); err != nil || edited.Client() != client {
		return "", fmt.Errorf("%s is not written one key to a line", s.File)
	}
	return text, nil
}
