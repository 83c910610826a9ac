# "golangci-lint custom" reads this file and builds ./custom-gcl, a
# golangci-lint with statusvet in it.
version: v2.15.0
plugins:
  - module: github.com/statuskit/statuskit
    import: github.com/statuskit/statuskit/analyzers/golangci
    version: latest # pin a version, so that new rules arrive when you choose
