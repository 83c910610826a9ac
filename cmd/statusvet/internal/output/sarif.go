package output

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation        `json:"invocations"`
		Bases       map[string]sarifArtifact `json:"originalUriBaseIds"`
		ColumnKind  string                   `json:"columnKind"`
		Results     []sarifResult            `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		URI     string      `json:"informationUri"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		HelpURI string    `json:"helpUri,omitempty"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical sarifPhysical `json:"physicalLocation"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

const sarifRoot = "%SRCROOT%"

// SARIF prints a run in SARIF 2.1.0, with paths relative to the directory root.
func SARIF(w io.Writer, result *analyze.Result, rules []*analysis.Analyzer, root, version string) error {
	run := sarifRun{
		Invocations: []sarifInvocation{invocationOf(result)},
		Bases:       map[string]sarifArtifact{sarifRoot: {URI: strings.TrimSuffix(fileURI(root), "/") + "/"}},
		ColumnKind:  "utf16CodeUnits",
		Results:     []sarifResult{},
	}
	run.Tool.Driver = sarifDriver{
		Name:    "statusvet",
		Version: version,
		URI:     "https://github.com/statuskit/statuskit",
		Rules:   []sarifRule{},
	}
	for _, rule := range rules {
		summary, _, _ := strings.Cut(rule.Doc, "\n")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			ID:      rule.Name,
			Short:   sarifText{Text: summary},
			Full:    sarifText{Text: summary},
			Help:    sarifText{Text: rule.Doc, Markdown: rule.Doc},
			HelpURI: rule.URL,
		})
	}

	lines, seen := sourceLines{}, map[string]int{}
	for _, f := range result.Findings {
		level := "warning"
		if f.Category == "strict" {
			level = "note"
		}
		start, end := f.Position(), f.EndPosition()
		// A finding stays the same one when lines move or its message is reworded.
		artifact := artifactOf(root, start.Filename)
		line, _ := lines.at(start.Filename, start.Line)
		hash := fmt.Sprintf("%.16x", sha256.Sum256([]byte(f.Rule+" "+artifact.URI+" "+strings.Join(strings.Fields(line), " "))))
		seen[hash]++
		run.Results = append(run.Results, sarifResult{
			Fingerprints: map[string]string{"primaryLocationLineHash": fmt.Sprintf("%s:%d", hash, seen[hash])},
			RuleID:       f.Rule,
			RuleIndex:    slices.IndexFunc(rules, func(rule *analysis.Analyzer) bool { return rule.Name == f.Rule }),
			Level:        level,
			Message:      sarifText{Text: strings.TrimSpace(f.Message + "\n" + f.Note)},
			Locations: []sarifLocation{{sarifPhysical{
				Artifact: artifact,
				Region:   sarifRegion{start.Line, lines.utf16Column(start), end.Line, lines.utf16Column(end)},
			}}},
		})
	}
	return encode(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func invocationOf(result *analyze.Result) sarifInvocation {
	failed := result.Failed()
	invocation := sarifInvocation{Successful: len(failed) == 0}
	for _, pkg := range failed {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{
			Level:   "error",
			Message: sarifText{Text: "cannot analyse " + pkg.Path + ": " + pkg.Errors[0].Error()},
		})
	}
	return invocation
}

func artifactOf(root, file string) sarifArtifact {
	relative := Relative(root, file)
	if filepath.IsAbs(relative) {
		return sarifArtifact{URI: fileURI(file)}
	}
	return sarifArtifact{URI: (&url.URL{Path: filepath.ToSlash(relative)}).String(), Base: sarifRoot}
}

func fileURI(path string) string {
	// A Windows path needs a slash before its drive.
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// utf16Column converts Go's column, which counts bytes.
func (s sourceLines) utf16Column(at token.Position) int {
	line, ok := s.at(at.Filename, at.Line)
	if !ok || at.Column < 1 || at.Column > len(line)+1 {
		return max(1, at.Column)
	}
	return len(utf16.Encode([]rune(line[:at.Column-1]))) + 1
}
