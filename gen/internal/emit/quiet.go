package emit

// Verbs says which of controller-runtime's later methods a module's client has.
type Verbs struct {
	Apply            bool // from v0.22
	SubResourceApply bool // from v0.23
}

// Quiet returns the quiet client and the packages that it imports, with no headers.
func Quiet(importPath string, verbs Verbs) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := copyTemplate(files, "quiet", importPath)
	if !verbs.Apply {
		delete(files, "quiet/apply.go")
	}
	if !verbs.SubResourceApply {
		delete(files, "quiet/apply_subresource.go")
	}
	return files, err
}
