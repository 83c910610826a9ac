package marker

import (
	"reflect"
	"strconv"
	"strings"
	"testing"
)

var valid = map[string]Marker{
	"// +statusgen:condition:type=A,reasons=B;C":                Condition{Type: "A", Reasons: []string{"B", "C"}},
	"//+statusgen:condition:reasons={B,\"C,D\"},type=a.io/A\r":  Condition{Type: "a.io/A", Reasons: []string{"B", "C,D"}},
	"// +statusgen:condition:type=A,reasons=B,doc=`a \"*/\" ü`": Condition{Type: "A", Reasons: []string{"B"}, Doc: `a "*/" ü`},
	"// +statusgen:summary:dependsOn=A;B,unless=C":              Summary{DependsOn: []string{"A", "B"}, Unless: []string{"C"}},
	"// +statusgen:rollout":                                     Rollout{},
	"// +statusgen:rollout:kind=example.com/v1beta1.Widget":     Rollout{Kind: "example.com/v1beta1.Widget"},
	"// +statusgen:since:of=phase":                              Since{Of: "phase"},
	"// +statusgen:list:kind=Widget,field=a.b,keys=name":        List{Kind: "Widget", Field: "a.b", Keys: []string{"name"}},
	"// +kubebuilder:subresource:status":                        nil,
	"// see +statusgen:rollout":                                 nil,
	"// +statusgen markers follow":                              nil,
	"/* +statusgen:rollout */":                                  nil,
}

var invalid = map[string]string{
	"// +statusgen":                            "unknown marker",
	"// +statusgen:":                           "unknown marker",
	"// +statusGen:rollout":                    "unknown marker",
	"// + status-gen:rollout":                  "unknown marker",
	"// +statusgen:rolout":                     "unknown marker",
	"// +statusgen:since=phase":                "takes arguments in the form",
	"// +statusgen:rollout:kind":               "takes arguments in the form",
	"// +statusgen:since:a:of=phase":           "takes arguments in the form",
	"// +statusgen:condition":                  `missing argument "reasons", missing argument "type"`,
	"// +statusgen:condition:type=A,reason=B":  `unknown argument "reason"`,
	`// +statusgen:since:of="phase`:            "not terminated",
	"// +statusgen:since:of=phase,kind=Widget": "both kind and field",
	"// +statusgen:list:keys={a,b":             "expected comma",
}

func TestParse(t *testing.T) {
	for comment, want := range valid {
		if got, err := Parse(comment); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %#v, %v; want %#v", comment, got, err, want)
		}
	}
	for comment, want := range invalid {
		if got, err := Parse(comment); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %#v, %v; want an error with %q", comment, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for comment := range valid {
		f.Add(comment)
	}
	for comment := range invalid {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if m != nil && err != nil || m == nil && err == nil && strings.HasPrefix(text, "// "+prefix) {
			t.Errorf("Parse(%q) = %#v, %v; want a marker or an error", text, m, err)
		}
		quoted := strconv.Quote(text)
		want := Condition{Type: text, Reasons: []string{text, "B"}, Doc: text}
		m, err = Parse("// +statusgen:condition:type=" + quoted + ",reasons=" + quoted + ";B,doc=" + quoted)
		if err != nil || !reflect.DeepEqual(m, want) {
			t.Errorf("the quoted text %s came back as %#v, %v", quoted, m, err)
		}
	})
}
