package main

import (
	"os"
	"testing"
)

func TestPageIsCurrent(t *testing.T) {
	stored, err := os.ReadFile("../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(stored) != page() {
		t.Error("docs/rules.md differs from the rules' help texts; run go generate ./analyzers")
	}
}
