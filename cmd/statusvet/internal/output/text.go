// Package output prints findings, for people and for programs.
package output

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
)

// A Printer writes text for people.
type Printer struct {
	Dir    string // paths below it are printed relative to it
	Colour bool
}

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	bold  style = "1"
	faint style = "2"
	red   style = "31"
)

func (p Printer) paint(s style, text string) string {
	if !p.Colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Findings prints each finding with its source line, then a count per rule.
func (p Printer) Findings(w io.Writer, findings []*analyze.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	var out strings.Builder
	lines := sourceLines{}
	perRule := map[string]int{}
	fixable := 0
	for _, f := range findings {
		start, end := f.Position(), f.EndPosition()
		place := Relative(p.Dir, start.String()) + ":"
		fmt.Fprintf(&out, "%s %s %s\n", p.paint(bold, place), printable(f.Message), p.paint(faint, "("+f.Rule+")"))
		if line, ok := lines.at(start.Filename, start.Line); ok {
			if end.Line != start.Line {
				end.Column = len(line) + 1
			}
			out.WriteString(p.excerpt(line, start.Line, start.Column-1, end.Column-1))
		}
		if f.Note != "" {
			fmt.Fprintf(&out, "%s %s\n", p.paint(faint, "       ="), printable(f.Note))
		}
		out.WriteString("\n")
		perRule[f.Rule]++
		if f.Fix != nil {
			fixable++
		}
	}

	summary := Count(len(findings), "finding")
	if fixable > 0 {
		summary += fmt.Sprintf(", %d fixable with -fix", fixable)
	}
	fmt.Fprintf(&out, "%s\n", p.paint(bold, summary+":"))
	for _, rule := range slices.Sorted(maps.Keys(perRule)) {
		fmt.Fprintf(&out, "%6d %s\n", perRule[rule], rule)
	}
	out.WriteString("Run \"statusvet help RULE\" for the cause and the cure.\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// excerpt shows a line without its indentation, and underlines line[from:to].
func (p Printer) excerpt(line string, number, from, to int) string {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	from = min(max(from, indent), len(line))
	to = min(max(to, from), len(line))
	margin := strings.Repeat(" ", utf8.RuneCountInString(line[indent:from]))
	underline := strings.Repeat("^", max(1, utf8.RuneCountInString(line[from:to])))
	return fmt.Sprintf("%s %s\n%s %s%s\n",
		p.paint(faint, fmt.Sprintf("%6d |", number)), printable(line[indent:]),
		p.paint(faint, "       |"), margin, p.paint(red, underline))
}

// printable keeps the user's source from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

const errorsPerPackage = 10

// Failures names each package that could not be analysed, and says why.
func (p Printer) Failures(w io.Writer, failed []*load.Package) error {
	var out strings.Builder
	for _, pkg := range failed {
		fmt.Fprintf(&out, "statusvet: cannot analyse %s:\n", p.paint(bold, pkg.Path))
		for _, e := range pkg.Errors[:min(len(pkg.Errors), errorsPerPackage)] {
			e.Pos = Relative(p.Dir, e.Pos)
			fmt.Fprintf(&out, "\t%s\n", strings.ReplaceAll(e.Error(), "\n", "\n\t"))
		}
		if more := len(pkg.Errors) - errorsPerPackage; more > 0 {
			fmt.Fprintf(&out, "\tand %s\n", Count(more, "more error"))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Count returns a number with its noun, such as "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Relative returns path relative to dir if it is below it, and unchanged if not.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// sourceLines reads each file once.
type sourceLines map[string][]string

func (s sourceLines) at(file string, number int) (string, bool) {
	lines, ok := s[file]
	if !ok {
		if text, err := os.ReadFile(file); err == nil { // a //line comment may name no file
			lines = strings.Split(string(text), "\n")
		}
		s[file] = lines
	}
	if number < 1 || number > len(lines) {
		return "", false
	}
	return strings.TrimSuffix(lines[number-1], "\r"), true
}
