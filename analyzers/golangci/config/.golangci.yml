version: "2"

linters:
  enable:
    - statusvet
  settings:
    custom:
      statusvet:
        type: module
        description: Finds faults in how an operator reads, updates and reports on its objects.
        settings: # these win over .statusvet.yaml
          # strict: true # also report what is only risky
          enable: [] # if not empty, only these rules run
          disable: [] # all rules but these run

# By default golangci-lint shows one issue a line, 3 of one text and 50 a
# linter, which hides findings.
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
