package migrate

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
)

// checkDockerfile warns if an image would be built without the generated code.
// Kubebuilder's Dockerfile copies go.mod, and then some directories by name.
func checkDockerfile(fix *edit.Fix, generated *load.Package) {
	if generated.Module == nil || !generated.Root {
		return
	}
	text, _ := os.ReadFile(filepath.Join(generated.Module.Dir, "Dockerfile"))
	var copied []string
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 2 && (words[0] == "COPY" || words[0] == "ADD") {
			copied = append(copied, words[1:len(words)-1]...)
		}
	}
	out := path.Dir(strings.TrimPrefix(generated.Path, generated.Module.Path+"/"))
	covers := func(source string) bool {
		source = path.Clean(source)
		return source == "." || strings.HasPrefix(out+"/", source+"/")
	}
	if slices.Contains(copied, "go.mod") && !slices.ContainsFunc(copied, covers) {
		fix.Left = append(fix.Left, fmt.Sprintf("Have the Dockerfile copy %s/ too, or the image will not build.", out))
	}
}
