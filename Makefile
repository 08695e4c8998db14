VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX  ?= /usr/local
BIN     ?= bin

GO_BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X cairn/internal/program.Version=$(VERSION)'
# Tests run in their package's folder, so the path of the public cases must be absolute.
GO_TEST  := CAIRN_CASES='$(abspath $(CAIRN_CASES))' go test -count=1 $(TESTFLAGS)

.DEFAULT_GOAL := help
.PHONY: help build run demo test test-postgres-18 test-newest-servers test-faults test-browser test-deploy storm fuzz lint format bench schema openapi install dist clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-20s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/cairn, bin/cairn-api and bin/cairn-worker
	$(GO_BUILD) -o $(BIN)/cairn ./cmd/cairn
	$(GO_BUILD) -o $(BIN)/cairn-api ./cmd/api
	$(GO_BUILD) -o $(BIN)/cairn-worker ./cmd/worker

run: build ## Run everything on this machine (cairn up)
	@scripts/need postgres redis
	$(BIN)/cairn up

demo: build ## Start Cairn, submit examples/ twice, sweep a map, and stop
	@scripts/need postgres redis
	@scripts/demo

test: ## Run the tests, with the race detector, on real Postgres and Redis
	@scripts/need postgres redis cc pgbouncer curl jq python3
	$(GO_TEST) -race -timeout 30m ./...

test-postgres-18: ## Run the tests of the store, its upgrade and a restore on Postgres 18
	@scripts/need redis
	scripts/with-postgres 18 env $(GO_TEST) ./internal/postgres ./internal/store
	scripts/with-postgres 18 env $(GO_TEST) ./test/e2e -run 'TestABackupOfPostgres15|TestARestoreGivesBack'

test-newest-servers: ## Run the store's and the end-to-end tests on Postgres 18 and Valkey
	@scripts/need cc pgbouncer curl jq python3
	scripts/with-postgres 18 --valkey env $(GO_TEST) -timeout 30m ./internal/postgres ./internal/store ./test/e2e

test-faults: ## Kill, freeze and restart real processes in mid-batch
	@scripts/need postgres redis
	$(GO_TEST) -tags faults -parallel 4 -timeout 20m ./test/faults

storm: ## Throw random faults at a busy service; FAULTS=1000 and SEED=1 by default, POOLED=true for PgBouncer
	@scripts/need postgres redis pgbouncer
	$(GO_TEST) -v -tags faults -timeout 2h ./test/storm -faults $(or $(FAULTS),1000) -seed $(or $(SEED),1) \
		-pooled=$(or $(POOLED),false)

test-browser: ## Drive the web page in headless Chromium and Firefox
	@scripts/need postgres redis chromium firefox
	$(GO_TEST) -tags browser -parallel 2 -timeout 20m ./test/browser

test-deploy: .tools/kustomize .tools/docker-compose ## Check deploy/ with each format's own tool
	@scripts/need postgres redis promtool prometheus nginx systemd-analyze git npx
	PATH="$(CURDIR)/.tools:$$PATH" $(GO_TEST) -tags deploy ./test/deploy

fuzz: ## Fuzz each reader; FUZZTIME=1m by default
	go test -run '^$$' -fuzz FuzzReader -fuzztime $(or $(FUZZTIME),1m) -fuzzminimizetime 1s ./internal/input
	go test -run '^$$' -fuzz FuzzArchive -fuzztime $(or $(FUZZTIME),1m) -fuzzminimizetime 1s ./internal/testset
	go test -run '^$$' -fuzz FuzzMap -fuzztime $(or $(FUZZTIME),1m) -fuzzminimizetime 1s ./internal/sweep

lint: .tools/golangci-lint ## Run go vet, golangci-lint, and tsc on the page's scripts
	@scripts/need npx
	go vet -tags faults,browser,deploy ./...
	cd bench && go vet ./...
	.tools/golangci-lint run ./...
	cd bench && ../.tools/golangci-lint run ./...
	npx --yes --package typescript@5.9.3 tsc --project internal/web/jsconfig.json

format: .tools/golangci-lint ## Format the Go code, and wrap its long lines
	.tools/golangci-lint fmt ./...
	cd bench && ../.tools/golangci-lint fmt ./...

bench: ## Measure solvers, memory, queue and queries; ONLY=Queue picks by name
	@scripts/need postgres redis cc git /usr/bin/time
	cd bench && go test -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 2h

schema: ## Rewrite migrations/schema.sql from the migrations
	@scripts/need postgres
	go test ./internal/store -run TestSchemaFileIsCurrent -update

openapi: ## Rewrite docs/openapi.json from the code
	go test ./internal/api -run TestOpenAPIDocumentIsCurrent -update

install: build ## Install the three programs under PREFIX
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(BIN)/cairn $(BIN)/cairn-api $(BIN)/cairn-worker '$(DESTDIR)$(PREFIX)/bin'

dist: ## Build archives and checksums for Linux and macOS into dist/
	scripts/dist '$(VERSION)'

clean: ## Remove what was built
	rm -rf bin dist .tools

.tools/golangci-lint: Makefile
	GOBIN='$(CURDIR)/.tools' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	@touch $@

.tools/kustomize: Makefile
	GOBIN='$(CURDIR)/.tools' go install sigs.k8s.io/kustomize/kustomize/v5@v5.8.2
	@touch $@

# Its go.mod has exclusions, which go install refuses; so it is built in its own folder.
COMPOSE := github.com/docker/compose/v5@v5.6.0
.tools/docker-compose: Makefile
	cd / && go mod download $(COMPOSE)
	CGO_ENABLED=0 go build -C "$$(go env GOMODCACHE)/$(COMPOSE)" -o '$(CURDIR)/$@' ./cmd
	@touch $@
