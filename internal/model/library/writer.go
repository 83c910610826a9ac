package library

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A WriterStep is a call into a package that statusgen made.
type WriterStep uint8

// The steps.
const (
	NoWriterStep WriterStep = iota
	WriterNew
	WriterBegin
	WriterChange // SetCondition and its like
	WriterApply
)

// Begun is the path of a field that no object has. Begin is modelled as setting
// it, so that its origin tells whether Begin saw this very object.
const Begun = "*.begun"

// WriterStepOf returns which step a call is, and which argument is its object.
func WriterStepOf(call *ssa.CallCommon) (WriterStep, int) {
	callee := Callee(call)
	if callee == nil || !isWriterPackage(callee.Pkg()) {
		return NoWriterStep, 0
	}
	isMethod, object := callee.Signature().Recv() != nil, len(Args(call))-1
	switch name := callee.Name(); {
	case !isMethod && name == "NewWriter":
		return WriterNew, 0
	case isMethod && name == "Begin":
		return WriterBegin, object
	case isMethod && (name == "Apply" || name == "ApplyTyped"):
		return WriterApply, object
	case !isMethod && (name == "SetCondition" || name == "RemoveCondition"):
		return WriterChange, 0
	}
	return NoWriterStep, 0
}

func isWriterPackage(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	writer, ok := pkg.Scope().Lookup("Writer").(*types.TypeName)
	return ok && pkg.Scope().Lookup("NewWriter") != nil && pkg.Scope().Lookup("Owns") != nil && Method(writer.Type(), "Begin") != nil
}

func (s WriterStep) transfers(object int) []Transfer {
	switch s {
	case WriterBegin:
		return []Transfer{{To: Slot{object, Begun}, From: Slot{Arg: Mixed}}}
	case WriterChange:
		return changes(object, "*.Status.Conditions")
	case WriterApply:
		return changes(object, "*.ObjectMeta.ResourceVersion")
	}
	return nil
}
