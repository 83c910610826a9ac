package version

import "testing"

func TestOrder(t *testing.T) {
	for _, test := range []struct {
		a, b           string
		older, atLeast bool
	}{
		{"9", "10", true, false},
		{"10", "9", false, true},
		{"10", "10", false, true},
		{"99999999999999999999", "100000000000000000000", true, false},
		{"abc", "abc", false, true},
		{"abc", "abd", false, false},
		{"abd", "abc", false, false},
		{"9", "1a", false, false},
		{"9", "08", false, false},
		{"", "1", false, false},
	} {
		if older, atLeast := Older(test.a, test.b), AtLeast(test.a, test.b); older != test.older || atLeast != test.atLeast {
			t.Errorf("%q, %q: Older is %t and AtLeast %t, want %t and %t", test.a, test.b, older, atLeast, test.older, test.atLeast)
		}
	}
}
