# DEVELOPERS.md describes these targets.

BIN := $(CURDIR)/bin
export PATH := $(BIN):$(PATH)

ALL_MODULES := $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path './.*' | sort))
# The libraries' fixtures are only type-checked, by tests: compiling them would take minutes.
COMPILED := $(filter-out ./testdata/libraries,$(ALL_MODULES))
# The rules' fixtures are faulty on purpose, so they are neither linted nor run.
MODULES := $(filter-out ./testdata/vet,$(COMPILED))

# $(call each,MODULES,COMMAND) runs COMMAND in every module, and fails if any run did.
each = status=0; for module in $(1); do echo "== $$module"; (cd $$module && $(2)) || status=1; done; exit $$status

.PHONY: build test demo generate lint typecheck tidy compare bench download golangci-lint

build:
	go build -o "$(BIN)/" ./cmd/statusvet ./cmd/statusgen

test: generate download
	@KUBEBUILDER_ASSETS=$$(.ci/envtest-assets) || exit; export KUBEBUILDER_ASSETS; \
	$(call each,$(MODULES),go test -timeout 30m ./...)

demo: build
	@echo "== The operator as people write it today"
	cd examples && { statusvet ./widget/faulty; test $$? -eq 3; }
	@echo; echo "== Generate its status writer"
	cd examples && go generate ./widget/fixed
	@echo; echo "== The operator on that writer"
	cd examples && statusvet -strict ./widget/fixed/...
	@echo "No findings."

generate: build
	@$(call each,$(COMPILED),go generate ./...)

lint: golangci-lint generate
	@$(call each,$(MODULES),golangci-lint run --config "$(CURDIR)/.golangci.yml" ./...)

typecheck: generate
	@$(call each,$(COMPILED),go build -o /dev/null ./...)

tidy: generate
	@$(call each,$(ALL_MODULES),go mod tidy)

compare: generate
	KUBEBUILDER_ASSETS=$$(.ci/envtest-assets) || exit; export KUBEBUILDER_ASSETS; \
	cd test/writer && go test -run '^TestCompare$$' -count=1 -v . -compare.writes=2000 -compare.passes=100
	KUBEBUILDER_ASSETS=$$(.ci/envtest-assets) || exit; export KUBEBUILDER_ASSETS; \
	cd test/quiet && go test -run '^TestCompare$$' -count=1 -v . -compare.writes=600
	KUBEBUILDER_ASSETS=$$(.ci/envtest-assets) || exit; export KUBEBUILDER_ASSETS; \
	cd test/children && go test -run '^TestCompare$$' -count=1 -v .

# DIR is the module to measure statusvet on. COLD=1 adds go vet on an empty cache.
# API is the API package to measure statusgen on.
DIR ?= examples
RUNS ?= 5
bench: generate download
	go test ./cmd/statusvet -run '^$$' -bench . -benchtime 1x -timeout 0 \
		-dir "$$(cd "$(DIR)" && pwd)" -runs $(RUNS) $(if $(COLD),-cold)
	cd test/gen && go test ./bench -run '^$$' -bench NothingToWrite
	cd test/gen && go test ./bench -run '^$$' -bench Command -benchtime $(RUNS)x $(if $(API),-api "$(abspath $(API))")
	cd test/quiet && go test -run '^$$' -bench Fleet -benchtime 21x -timeout 0
	cd test/quiet && go test -run '^$$' -bench Memory -benchtime 1x -timeout 0
	cd test/children && go test -run '^$$' -bench Idle -benchtime 1001x

# Listing fetches just the modules that the packages and their tests import.
download: generate
	@$(call each,$(ALL_MODULES),go list -deps -test ./... >/dev/null)

golangci-lint:
	cd testdata/golangci-lint && go build -o "$(BIN)/golangci-lint" .

.PHONY: diff inject

# $(call statusvet-at,REVISION) is the program of a git revision, or with none, of the working tree.
statusvet-at = $(BIN)/statusvet$(if $(1),-$(or $(shell git rev-parse -q --verify --short=12 '$(1)^{commit}'),$(error $(1) is no git revision)))

$(BIN)/statusvet-%:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && git archive $* | tar -xC "$$dir" && \
	go build -C "$$dir" -o "$@" ./cmd/statusvet

# OLD and NEW are git revisions. DIRS are the modules to compare them on.
OLD ?= HEAD
DIRS ?= examples
diff: build
	@$(MAKE) -s $(call statusvet-at,$(OLD)) $(call statusvet-at,$(NEW))
	go run ./internal/cmd/vetdiff -old $(call statusvet-at,$(OLD)) -new $(call statusvet-at,$(NEW)) $(FLAGS) $(DIRS)

# DIRS are the operators to plant faults in. They are not changed.
inject: build
	@$(MAKE) -s $(call statusvet-at,$(NEW))
	go run ./internal/cmd/vetinject -statusvet $(call statusvet-at,$(NEW)) $(FLAGS) $(DIRS)
