// Rulesdoc writes the page of rules from the analyzers' own help texts.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/statuskit/statuskit/analyzers"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: rulesdoc FILE")
	}
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		log.Fatal(err)
	}
}

const introduction = `<!-- Generated from analyzers/*/doc.md by "go generate ./analyzers". DO NOT EDIT. -->

# Rules

A default finding describes something that really happens in a cluster. What is
only risky needs ` + "`-strict`" + `. Where the code does not show the fault, a rule is
silent. Test files and generated files are neither reported nor taken as evidence.
` + "`statusvet help RULE`" + ` prints the same text as this page.

| Rule | What it does |
|---|---|
`

func page() string {
	var table, sections strings.Builder
	for _, analyzer := range analyzers.All() {
		summary, body, _ := strings.Cut(analyzer.Doc, "\n")
		fmt.Fprintf(&table, "| [`%s`](#%[1]s) | %s |\n", analyzer.Name, summary)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", analyzer.Name, strings.TrimSpace(body))
	}
	return introduction + table.String() + sections.String()
}
