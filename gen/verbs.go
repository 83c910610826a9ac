package gen

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/statuskit/statuskit/gen/internal/emit"
)

// controllerRuntimeVerbs returns the methods that a client must have in dir's
// module. The source decides where there is one, since the version of a fork or
// of a commit between releases does not tell.
func controllerRuntimeVerbs(dir string) (emit.Verbs, error) {
	version, err := controllerRuntimeVersion(dir)
	if err != nil {
		return emit.Verbs{}, err
	}
	var pkg struct {
		Dir     string
		GoFiles []string
	}
	if err := goList(dir, &pkg, "-find", controllerRuntime+"/pkg/client"); err != nil && version == "" {
		return emit.Verbs{}, err
	}
	root, _ := moduleRoot(dir)
	switch {
	case version == "" && len(pkg.GoFiles) == 0:
		return emit.Verbs{}, fmt.Errorf("%s does not require %s, whose client is to be wrapped", filepath.Join(root, "go.mod"), controllerRuntime)
	case len(pkg.GoFiles) == 0 && !before(version, "v0.15"): // not downloaded or vendored yet
		return emit.Verbs{Apply: !before(version, "v0.22"), SubResourceApply: !before(version, "v0.23")}, nil
	}

	methods, err := interfaceMethods(pkg.Dir, pkg.GoFiles)
	if err != nil {
		return emit.Verbs{}, err
	}
	if !slices.Contains(methods, "Client.IsObjectNamespaced") {
		return emit.Verbs{}, fmt.Errorf("%s has controller-runtime %s, and the oldest that works is v0.15", filepath.Join(root, "go.mod"), version)
	}
	return emit.Verbs{
		Apply:            slices.Contains(methods, "Writer.Apply"),
		SubResourceApply: slices.Contains(methods, "SubResourceWriter.Apply"),
	}, nil
}

// interfaceMethods lists the methods that a package's interfaces declare, as Type.Method.
func interfaceMethods(dir string, files []string) ([]string, error) {
	var methods []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok {
				continue
			}
			if declared, ok := spec.Type.(*ast.InterfaceType); ok {
				for _, method := range declared.Methods.List {
					for _, name := range method.Names {
						methods = append(methods, spec.Name.Name+"."+name.Name)
					}
				}
			}
		}
	}
	return methods, nil
}
