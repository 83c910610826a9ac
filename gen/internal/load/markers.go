package load

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/marker"
)

// placed is a statusgen marker and where it stands.
type placed struct {
	marker.Marker
	pos token.Position
}

// attachMarkers gives each statusgen marker in file to the type or field below
// it. controller-tools' collector would drop misspelt and stray ones in silence.
func (s *source) attachMarkers(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			m, pos := s.parseMarker(comment.Text, comment.Pos())
			if m == nil {
				continue
			}
			if kind, _ := m.Target(); kind != "" {
				if !s.isMarkerDir(filepath.Dir(pos.Filename)) {
					s.errorf(pos, "kind= is for markers in the package that runs statusgen; here, put the marker on the type or field and leave it out")
				}
				continue
			}
			node := s.describedBy(file, comment)
			_, isField := node.(*ast.Field)
			_, isType := node.(*ast.TypeSpec)
			switch {
			case m.OnField() && !isField:
				s.errorf(pos, "this marker belongs above a field of the status")
			case !m.OnField() && !isType:
				s.errorf(pos, "this marker belongs above the type of a kind")
			default:
				for _, name := range namePositions(node) {
					s.ours[name] = append(s.ours[name], placed{m, pos})
				}
			}
		}
	}
}

func (s *source) parseMarker(comment string, at token.Pos) (marker.Marker, token.Position) {
	m, err := marker.Parse(comment)
	if m == nil && err == nil {
		return nil, token.Position{}
	}
	pos := s.fset.Position(at)
	if err != nil {
		s.errorf(pos, "%w", err)
	}
	return m, pos
}

// describedBy returns the node that comes next after a comment on a line of its own.
func (s *source) describedBy(file *ast.File, comment *ast.Comment) ast.Node {
	var next ast.Node
	limit := file.FileEnd // of the innermost node around the comment
	trailing := false
	line := s.fset.Position(comment.Pos()).Line
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case nil, *ast.CommentGroup:
			return false
		}
		switch {
		case node.End() <= comment.Pos():
			trailing = trailing || s.fset.Position(node.End()).Line == line
		case node.Pos() <= comment.Pos():
			limit = node.End()
			return true
		case next == nil && node.Pos() < limit:
			next = node
		}
		return false
	})
	if trailing {
		return nil
	}
	if decl, ok := next.(*ast.GenDecl); ok && decl.Tok == token.TYPE && len(decl.Specs) == 1 {
		return decl.Specs[0]
	}
	return next
}

func (s *source) isMarkerDir(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && slices.ContainsFunc(s.markerDirs, func(markerDir string) bool {
		other, err := os.Stat(markerDir)
		return err == nil && os.SameFile(info, other)
	})
}

// externalMarkers reads the markers in the generating package that name their
// kind. It only scans the files, which need not compile.
func (s *source) externalMarkers(kinds []*candidate) map[*candidate][]placed {
	var all []placed
	commands := 0
	for _, name := range s.markerFiles() {
		data, err := os.ReadFile(name)
		if err != nil {
			s.add(err.Error())
			continue
		}
		var comments scanner.Scanner
		comments.Init(s.fset.AddFile(name, -1, len(data)), data, nil, scanner.ScanComments)
		for at, tok, text := comments.Scan(); tok != token.EOF; at, tok, text = comments.Scan() {
			if tok != token.COMMENT {
				continue
			}
			if strings.HasPrefix(text, "//go:generate") && strings.Contains(text, "statusgen") {
				commands++
			}
			if m, pos := s.parseMarker(text, at); m != nil {
				all = append(all, placed{m, pos})
			}
		}
	}

	byKind := map[*candidate][]placed{}
	for _, m := range all {
		name, _ := m.Target()
		if name == "" {
			if !s.isAPIFile(m.pos.Filename) && !s.declaresKinds(m.pos.Filename) {
				s.errorf(m.pos, "outside its API package, a marker must name its kind, as in kind=Widget")
			}
			continue
		}
		p := parsePick(name)
		matches := slices.DeleteFunc(slices.Clone(kinds), func(c *candidate) bool { return !p.matches(c) })
		// With several commands in one package, the marker may be for another.
		if len(matches) == 0 && commands <= 1 {
			s.errorf(m.pos, "there is no kind %s in the listed packages", name)
		}
		for _, c := range matches {
			byKind[c] = append(byKind[c], m)
		}
	}
	return byKind
}

// isAPIFile reports whether a file's markers have been attached to its types.
func (s *source) isAPIFile(name string) bool {
	for pkg := range s.indexed {
		if slices.Contains(pkg.GoFiles, name) {
			return true
		}
	}
	return false
}

// declaresKinds reports whether a file is in an API package that is not being read.
func (s *source) declaresKinds(name string) bool {
	data, err := os.ReadFile(name)
	return err == nil && kindHint(nil).Match(data)
}

// markerFiles includes files that build constraints exclude: the file that runs
// statusgen often has one.
func (s *source) markerFiles() []string {
	var names []string
	for _, dir := range slices.Compact(s.markerDirs) {
		entries, _ := os.ReadDir(dir) // the output directory may not exist yet
		for _, entry := range entries {
			name := entry.Name()
			hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
			if !entry.IsDir() && !hidden && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				names = append(names, filepath.Join(dir, name))
			}
		}
	}
	return names
}
