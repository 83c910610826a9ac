package library

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestRowsNameRealDeclarations(t *testing.T) {
	libraries := loadLibraries(t)

	// needs has the highest argument that each row speaks of.
	needs := map[string]int{mergeFrom: 0, mergeFromWithOptions: 1, strategicMergeFrom: 1}
	for _, keys := range [][]string{keysOf(products), keysOf(periodic), keysOf(retriesAnyError), keysOf(mutators), keysOf(clientOptions)} {
		for _, key := range keys {
			needs[key] = -1
		}
	}
	for key, method := range jobs {
		needs[key+"."+method] = 0
	}
	for key, first := range comparisons {
		needs[key] = first + 1
	}
	for key, slot := range inspected {
		needs[key] = slot.Arg
	}
	for key, rows := range transfers {
		for _, row := range rows {
			needs[key] = max(needs[key], row.To.Arg, row.From.Arg)
		}
	}
	for key, highest := range needs {
		if object := libraries.lookup(key); object == nil {
			t.Errorf("there is no %s", key)
		} else if len(arguments(object)) <= highest {
			t.Errorf("%s has no argument %d", key, highest)
		}
	}
	for _, path := range carefulWriters {
		if !slices.ContainsFunc(keysOf(libraries.listed), func(listed string) bool { return strings.HasPrefix(listed+"/", path+"/") }) {
			t.Errorf("there is no package at or below %s", path)
		}
	}
	checkConditionHelpers(t, libraries)
}

func keysOf[V any](table map[string]V) []string { return slices.Collect(maps.Keys(table)) }

// formerPaths have been dropped by the releases that go with our Kubernetes libraries.
// Each shares its table with a path that is checked.
var formerPaths = []string{
	"github.com/crossplane/crossplane-runtime/apis/common",
	"github.com/crossplane/crossplane-runtime/apis/common/v1",
	"sigs.k8s.io/cluster-api/util/conditions/v1beta2",
}

// checkConditionHelpers asks the tables about every function of the real packages. A table
// serves several packages, so each of its rows has to be found in one of them.
func checkConditionHelpers(t *testing.T, libraries *realLibraries) {
	type row struct {
		table uintptr
		name  string
	}
	found, seen := map[row]bool{}, map[string]bool{}
	for path := range libraries.listed {
		key := path
		if conditionHelpers[key] == nil {
			key = majorVersion.ReplaceAllString(path, "/")
		}
		for name := range conditionHelpers[key] {
			if fn, ok := libraries.lookup(path + "." + name).(*types.Func); ok {
				helper, known := ConditionHelperOf(fn)
				if !known {
					t.Errorf("%s.%s is declared as %s, which has no row", path, name, fn.FullName())
				}
				checkRoles(t, fn, helper)
				found[row{reflect.ValueOf(conditionHelpers[key]).Pointer(), name}], seen[key] = true, true
			}
		}
	}
	for path, table := range conditionHelpers {
		if seen[path] == slices.Contains(formerPaths, path) {
			t.Errorf("%s: has helpers is %t", path, seen[path])
		}
		for name := range table {
			if !found[row{reflect.ValueOf(table).Pointer(), name}] {
				t.Errorf("there is no %s in %s or its like", name, path)
			}
		}
	}
}

func checkRoles(t *testing.T, fn *types.Func, helper ConditionHelper) {
	args := arguments(fn)
	for i, role := range helper.Args {
		if i >= len(args) {
			t.Errorf("%s has no argument %d", fn.FullName(), i)
			return
		}
		isText, isCondition := IsString(args[i]), strings.HasSuffix(args[i].String(), "Condition")
		fits := map[ConditionArg]bool{
			otherArg: true, HolderArg: !isText, WholeArg: isCondition,
			TypeArg: isText, ReasonArg: isText, MessageArg: isText, StatusArg: isText || IsBool(args[i]),
		}
		if !fits[role] {
			t.Errorf("argument %d of %s, a %s, cannot have the role %d", i, fn.FullName(), args[i], role)
		}
	}
	if finds := helper.Op == FindCondition || helper.Op == CopyCondition; finds && !strings.HasPrefix(fn.Signature().Results().At(0).Type().String(), "*") {
		t.Errorf("%s returns no pointer", fn.FullName())
	}
}
