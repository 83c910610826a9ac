package library

import (
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestConditionHelperOf(t *testing.T) {
	for _, test := range []struct {
		path, name  string
		op          ConditionOp
		typ, status string
	}{
		{"k8s.io/apimachinery/pkg/api/meta", "IsStatusConditionFalse", TestCondition, "", "False"},
		{"example.com/app/vendor/github.com/openshift/library-go/pkg/operator/v1helpers", "RemoveOperatorCondition", RemoveCondition, "", ""},
		{"github.com/fluxcd/pkg/runtime/conditions", "MarkStalled", SetCondition, "Stalled", "True"},
		{"sigs.k8s.io/cluster-api/util/conditions/v1beta2", "Get", CopyCondition, "", ""},
		{"knative.dev/pkg/apis", "ConditionManager.MarkFalse", SetCondition, "", "False"},
		{"github.com/crossplane/crossplane-runtime/v2/apis/common/v1", "ConditionedStatus.SetConditions", SetCondition, "", ""},
		{"github.com/rancher/wrangler/v3/pkg/kstatus", "SetActive", SetCondition, "Stalled", "False"},
		{"github.com/rancher/wrangler/pkg/condition", "Cond.True", SetCondition, "", "True"},
		{"example.com/app/conditions", "MarkStalled", 0, "", ""},
		{"example.com/app/status", "SetCondition", 0, "", ""},
	} {
		pkg := types.NewPackage(test.path, "p")
		var receiver *types.Var
		name := test.name
		if owner, method, ok := strings.Cut(name, "."); ok {
			named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, owner, nil), types.Typ[types.String], nil)
			receiver, name = types.NewParam(token.NoPos, pkg, "", named), method
		}
		helper, _ := ConditionHelperOf(types.NewFunc(token.NoPos, pkg, name, types.NewSignatureType(receiver, nil, nil, nil, nil, false)))
		if helper.Op != test.op || helper.Type != test.typ || helper.Status != test.status {
			t.Errorf("%s.%s: got %+v", test.path, test.name, helper)
		}
	}
}
