package load

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"github.com/statuskit/statuskit/gen/internal/model"
)

type props = apiextensionsv1.JSONSchemaProps

// The model of every kind under test/ must say what controller-gen's CRD does.
func TestTheModelAgreesWithControllerGen(t *testing.T) {
	dir, err := filepath.Abs("../../../test")
	check(t, err)
	apis, err := filepath.Glob(filepath.Join(dir, "*", "api"))
	check(t, err)
	cfg := Config{Dir: dir}
	for _, api := range apis {
		cfg.Packages = append(cfg.Packages, api+"/...")
	}

	roots := map[string]props{} // by generated package
	for _, crd := range controllerGen(t, cfg) {
		for _, version := range crd.Spec.Versions {
			if root := version.Schema.OpenAPIV3Schema; version.Subresources != nil && version.Subresources.Status != nil {
				name := fmt.Sprintf("kind%d", len(roots))
				roots[name] = *root
				cfg.Kinds = append(cfg.Kinds, fmt.Sprintf("%s/%s.%s=%s", crd.Spec.Group, version.Name, crd.Spec.Names.Kind, name))
			}
		}
	}
	loaded, err := Load(cfg)
	check(t, err)
	if len(loaded.Kinds) != len(roots) {
		t.Fatalf("loaded %d kinds for %d CRD versions", len(loaded.Kinds), len(roots))
	}
	for _, kind := range loaded.Kinds {
		t.Run(kind.APIVersion()+"."+kind.Name(), func(t *testing.T) { compareField(t, "status", kind.Status, kind.Type.Type(), roots[kind.Package]) })
	}
}

func controllerGen(t *testing.T, cfg Config) []apiextensionsv1.CustomResourceDefinition {
	out := t.TempDir()
	cmd := exec.Command("go", "tool", "controller-gen", "crd:allowDangerousTypes=true", "output:crd:dir="+out)
	for _, pattern := range cfg.Packages {
		cmd.Args = append(cmd.Args, "paths="+pattern)
	}
	cmd.Dir = cfg.Dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	files, err := os.ReadDir(out)
	check(t, err)
	crds := make([]apiextensionsv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		data, err := os.ReadFile(filepath.Join(out, file.Name()))
		check(t, err)
		check(t, yaml.Unmarshal(data, &crds[i]))
	}
	return crds
}

func compareField(t *testing.T, path string, f *model.Field, in types.Type, parent props) {
	want, declared := parent.Properties[f.JSON]
	agree(t, path, "required", f.Required, slices.Contains(parent.Required, f.JSON))
	if !declared {
		return
	}
	agree(t, path, "nullable", f.Nullable, want.Nullable)
	var defaultJSON string
	if want.Default != nil {
		defaultJSON = string(want.Default.Raw)
	}
	agree(t, path, "default", f.Default, defaultJSON)

	if zero, written := writtenZero(f, in, want); written && !f.Required {
		agree(t, path, "zero is rejected", f.OmitZero, !accepts(t, want, zero))
	} else if f.Basic() != 0 {
		agree(t, path, "zero is left out", f.OmitZero, false)
	}
	if want.Type == "string" && f.Time == model.NotTime {
		compareText(t, path, f, want)
	}
	compareValue(t, path, f.Value, want)
}

func compareValue(t *testing.T, path string, v model.Value, want props) {
	switch {
	case v.Struct != nil && want.Properties != nil: // the CRD cuts recursion and ObjectMeta short
		for _, f := range v.Struct.Fields {
			compareField(t, path+"."+f.JSON, f, v.Type, want)
		}
	case v.Map != nil:
		compareValue(t, path+".*", *v.Map, *want.AdditionalProperties.Schema)
	case v.List != nil:
		merged := want.XListType != nil && *want.XListType == "map"
		agree(t, path, "merged", v.Merged, merged)
		if merged {
			agree(t, path, "keys", fmt.Sprint(slices.Sorted(slices.Values(v.Keys))), fmt.Sprint(slices.Sorted(slices.Values(want.XListMapKeys))))
		}
		compareValue(t, path+"[]", *v.List, *want.Items.Schema)
	}
}

// compareText tries strings on either side of each limit, as the two spell their limits differently.
func compareText(t *testing.T, path string, f *model.Field, want props) {
	samples := slices.Concat([]string{"A", "a", "Ab", "a b"}, f.Text.Enum)
	shortest := 0
	for _, part := range append(slices.Clone(want.AllOf), want) {
		for _, value := range part.Enum {
			var word string
			check(t, json.Unmarshal(value.Raw, &word))
			samples = append(samples, word)
		}
		if part.MaxLength != nil {
			long := slices.Repeat([]byte("A"), int(*part.MaxLength)+1)
			samples = append(samples, string(long), string(long[1:]))
		}
		if part.MinLength != nil {
			shortest = max(shortest, int(*part.MinLength))
		}
	}
	agree(t, path, "must not be empty", f.Text.NotEmpty, shortest > 0 || f.JSON == "type" && f.Text.NotEmpty) // as a condition's type never may
	// The model leaves formats and least lengths to the server.
	want.Format = ""
	for _, sample := range samples {
		if len(sample) >= shortest {
			agree(t, path, fmt.Sprintf("accepts %.20q", sample), f.Text.Check(sample) == nil, accepts(t, want, sample))
		}
	}
}

// writtenZero returns the scalar that encoding/json writes for a field that is not set.
func writtenZero(f *model.Field, in types.Type, want props) (zero any, written bool) {
	omitEmpty := slices.ContainsFunc(jsonFields(in), func(jf jsonField) bool { return jf.name == f.JSON && jf.omitEmpty })
	if f.Pointer || f.Time != model.NotTime || omitEmpty && !isStruct(f.Type) {
		return nil, false
	}
	if isNamed(f.Type, "k8s.io/apimachinery/pkg/util/intstr", "IntOrString") {
		return 0, true
	}
	zero, written = map[string]any{"string": "", "integer": 0, "number": 0, "boolean": false}[want.Type]
	return zero, written
}

func accepts(t *testing.T, want props, value any) bool {
	data, err := json.Marshal(want)
	check(t, err)
	var converted spec.Schema
	check(t, json.Unmarshal(data, &converted))
	return validate.AgainstSchema(&converted, value, strfmt.Default) == nil
}

func agree[V comparable](t *testing.T, path, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s: %s: the model says %v, the CRD %v", path, what, got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
