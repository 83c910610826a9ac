version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard

formatters:
  enable:
    - gofmt

issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
