package hash

import (
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

func TestJSONHasOneDigestForEachValue(t *testing.T) {
	seen := map[Digest]int{}
	for i, spellings := range [][]string{
		{`null`}, {`[]`}, {`{}`}, {`""`}, {`false`}, {`true`}, {`0`, `0.0`}, {`1`, `1.0`}, {`1.5`}, {`"1"`},
		{`9007199254740992`}, {`9007199254740993`}, {`[null]`}, {`[[]]`}, {`[1,2]`}, {`[2,1]`}, {`{"a":null}`}, {`{"":{}}`},
		{`{"a":1,"b":2}`, `{"b":2, "a":1}`}, {`{"a":2,"b":1}`}, {`{"a":"b"}`}, {`{"b":"a"}`}, {`{"a":{"b":1}}`}, {`{"b":{"a":1}}`},
	} {
		for _, text := range spellings {
			var value any
			if err := utiljson.Unmarshal([]byte(text), &value); err != nil {
				t.Fatal(err)
			}
			seen[JSON(value)] = i
		}
		if len(seen) != i+1 {
			t.Fatalf("%d digests for the %d values up to %s", len(seen), i+1, spellings)
		}
	}
}
