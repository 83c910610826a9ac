package ir

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Line names a line of source in a way that outlives the file set, as facts
// need: "import/path/file.go:12". Many packages have a controller.go, so only
// the whole name tells two lines apart.
type Line string

// String returns "file.go:12", the form that messages use.
func (l Line) String() string { return string(l[strings.LastIndexByte(string(l), '/')+1:]) }

// Where returns the line of a position in this package.
func (p *Package) Where(pos token.Pos) Line {
	position := p.Fset.Position(pos)
	return Line(fmt.Sprintf("%s/%s:%d", p.Types.Path(), filepath.Base(position.Filename), position.Line))
}

// Pos returns the position of an instruction, or of the nearest one before it
// that has one.
func Pos(instr ssa.Instruction) token.Pos {
	if instr.Pos().IsValid() {
		return instr.Pos()
	}
	instrs := instr.Block().Instrs
	for _, earlier := range slices.Backward(instrs[:slices.Index(instrs, instr)]) {
		if earlier.Pos().IsValid() {
			return earlier.Pos()
		}
	}
	return instr.Parent().Pos()
}
