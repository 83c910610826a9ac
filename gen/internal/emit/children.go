package emit

// Children returns the child writer and the packages that it imports, with no headers.
func Children(opts Options) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := copyTemplate(files, "children", opts.ImportPath)
	if !opts.ControllerRuntime {
		delete(files, "children/controllerruntime.go") // what only it imports is then pruned
	}
	if !opts.ClientGo {
		delete(files, "children/clientgo.go")
	}
	return files, err
}
