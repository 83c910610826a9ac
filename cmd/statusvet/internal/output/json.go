package output

import (
	"encoding/json"
	"io"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
)

type jsonFinding struct {
	Category string        `json:"category,omitempty"`
	Posn     string        `json:"posn"`
	End      string        `json:"end"`
	Message  string        `json:"message"`
	Fixes    []jsonFix     `json:"suggested_fixes,omitempty"`
	Related  []jsonFinding `json:"related,omitempty"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	Filename string `json:"filename"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	New      string `json:"new"`
}

// JSON prints the findings as go vet -json does: by package, then by rule.
func JSON(w io.Writer, findings []*analyze.Finding) error {
	tree := map[string]map[string][]jsonFinding{}
	for _, f := range findings {
		entry := jsonFinding{
			Category: f.Category,
			Posn:     f.Position().String(),
			End:      f.EndPosition().String(),
			Message:  f.Message,
		}
		if f.Note != "" {
			entry.Related = []jsonFinding{{Posn: entry.Posn, End: entry.End, Message: f.Note}}
		}
		if f.Fix != nil {
			fix := jsonFix{Message: f.Fix.Message}
			for _, e := range f.Fix.Edits {
				fix.Edits = append(fix.Edits, jsonEdit{e.File, e.Start, e.End, e.Text})
			}
			entry.Fixes = []jsonFix{fix}
		}
		if tree[f.Source.Path] == nil {
			tree[f.Source.Path] = map[string][]jsonFinding{}
		}
		tree[f.Source.Path][f.Rule] = append(tree[f.Source.Path][f.Rule], entry)
	}
	return encode(w, tree)
}

func encode(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
