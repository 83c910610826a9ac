package rewrite

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const lossFile = "testdata/losses.txt"

const lossHeader = `# The verdicts that a rewrite is known to change. The test holds this list exactly.
# Rewrite it with: go test ./analyzers/internal/rewrite -run Verdicts -update
#
# fixture file:function#statement rule before->after: rewrites
`

// A variant is one fixture after one rewrite.
type variant struct{ dir, rewrite string }

// knownLosses holds the entries of the list.
type knownLosses map[variant][]string

func readLosses(t *testing.T) knownLosses {
	text, err := os.ReadFile(lossFile)
	check(t, err)
	known := knownLosses{}
	for i, line := range strings.Split(string(text), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		dir, rest, _ := strings.Cut(line, " ")
		entry, rewrites, ok := strings.Cut(rest, ": ")
		if !ok {
			t.Fatalf("%s:%d: no colon before the rewrites", lossFile, i+1)
		}
		for rewrite := range strings.FieldsSeq(rewrites) {
			known[variant{dir, rewrite}] = append(known[variant{dir, rewrite}], entry)
		}
	}
	return known
}

func (k knownLosses) expect(t *testing.T, v variant, losses []loss) {
	for _, l := range losses {
		if !slices.Contains(k[v], l.entry) {
			t.Errorf("%s: the verdict changes: %s", l.position, l.entry)
		}
	}
	for _, entry := range k[v] {
		if !slices.ContainsFunc(losses, func(l loss) bool { return l.entry == entry }) {
			t.Errorf("%s: no longer lost, so run with -update: %s", lossFile, entry)
		}
	}
}

func (k knownLosses) set(v variant, losses []loss) {
	k[v] = nil
	for _, l := range losses {
		k[v] = append(k[v], l.entry)
	}
}

func (k knownLosses) write(t *testing.T) {
	lines := map[string][]string{}
	for v, entries := range k {
		for _, entry := range entries {
			lines[v.dir+" "+entry] = append(lines[v.dir+" "+entry], v.rewrite)
		}
	}
	text := []byte(lossHeader)
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		slices.Sort(lines[line])
		text = append(text, line+": "+strings.Join(lines[line], " ")+"\n"...)
	}
	check(t, os.WriteFile(lossFile, text, 0o666))
}
