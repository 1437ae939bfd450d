# Each target gets what it needs; see scripts/setup.sh.

ROLES := settle inject distill plan verify judge
WASM  := GOOS=wasip1 GOARCH=wasm
CRATES := sdk/rust sdk/testdata/mirror/rust examples/plugins/personal-data examples/plugins/stock-extism
# The same as in internal/testkit, so that Rust's dependencies are compiled once.
RUST  := PATH="$(CURDIR)/.tools/rust/bin:$$PATH" CARGO_NET_OFFLINE=true CARGO_TARGET_DIR="$${XDG_CACHE_HOME:-$$HOME/.cache}/harness-dev/cargo-target"
MYPY  := PYTHONPATH=.tools/python-lint python3 -m mypy --cache-dir=.tools/mypy-cache --disallow-untyped-defs --ignore-missing-imports --no-site-packages --no-error-summary
PYTHON_PLUGINS := $(wildcard examples/plugins/*/plugin.py internal/scaffold/templates/python/*/plugin.py)
# Property tests draw the same cases each time. To draw new ones: make test RAPID_SEED=0
export RAPID_SEED ?= 1
# Two packages at a time: more browsers than that, on a small machine, miss their deadlines.
# lint has vetted them already, and less garbage collection makes the linker faster.
TEST  := GOGC=300 go test -p 2 -vet=off -timeout 20m
# The browser tests with most going on at once. They run only under the race detector.
RACE  := TestSoakOfTwentyContexts|TestASessionOutlivesItsBrowserAndItsTab|TestADialogAtAnyMoment|TestLeavingUnsavedWorkAsks|TestHowFarAnApprovalReaches
# The tests that are left to test-extra, and their packages.
EXTRA := Rust|Temporal
EXTRA_PACKAGES = $(sort $(dir $(shell grep -rlE --include='*_test.go' '^func Test\w*($(EXTRA))' .)))

.PHONY: run build fleet plugins generate interpreters lint test test-extra kits race bench apps apps-peer guard-bench real-model study release

# The demo, which needs no key and no outside network.
run: build
	@scripts/setup.sh chromium
	bin/harness run

build:
	go build -o bin/ ./cmd/harness

# Apart from build, since Temporal's client takes over a minute to compile.
fleet:
	go build -o bin/ ./cmd/harness-fleet

# Archives for six systems in dist/, with checksums. VERSION is git's by default, and TARGETS may name fewer.
release:
	go run ./internal/release -version '$(VERSION)' -targets '$(TARGETS)'

# Each role's built-in strategies as a file of their own, for --plugin ROLE=PATH.
plugins:
	for role in $(ROLES); do \
		$(WASM) go build -buildmode=c-shared -trimpath -ldflags='-s -w' -o bin/plugins/$$role.wasm ./plugins/$$role/wasm || exit; \
	done

# The embedded module, the schemas and the kits' types, after a change in plugins/ or sdk/.
generate:
	go generate ./...

# CPython and QuickJS for the kits, from pinned sources. Their archives are committed, so this is only for a new version.
interpreters:
	scripts/build-interpreter.sh python
	scripts/build-interpreter.sh javascript

# A whole cross build takes minutes, so other systems get only the browser's process code vetted.
lint:
	@scripts/setup.sh golangci-lint typescript python-lint shellcheck
	go vet ./...
	$(WASM) go vet ./sdk/... ./plugins/...
	GOOS=windows go vet ./internal/browser/chromium
	GOOS=darwin go vet ./internal/browser/chromium
	.tools/golangci-lint/golangci-lint run --allow-parallel-runners
	node .tools/typescript/bin/tsc -p internal/browser/script
	node .tools/typescript/bin/tsc -p cmd/internal/study/miniwob
	node .tools/typescript/bin/tsc -p cmd/internal/ui/page
	node .tools/typescript/bin/tsc -p sdk/javascript
	.tools/python-lint/bin/ruff check --quiet --no-cache .
	MYPYPATH=sdk/python $(MYPY) sdk/python/kit internal/interpreters/src cmd/internal/study/webarena
	for plugin in $(PYTHON_PLUGINS); do MYPYPATH=sdk/python $(MYPY) $$plugin || exit; done
	$(MYPY) scripts/*.py bench/model/*.py
	MYPYPATH=bench/apps:bench/apps/sites/django $(MYPY) --explicit-package-bases --exclude /test_ bench/apps
	shellcheck scripts/*.sh bench/run.sh bench/model/*.sh bench/study/run.sh

# On Debian it needs only Go and make, and gets the rest itself.
test: lint kits
	@scripts/setup.sh chromium git todomvc swagger python miniwob webarena registry assemblyscript
	$(TEST) -skip '$(EXTRA)|$(RACE)' ./...
	$(MAKE) race
	@echo 'The tests that need Rust or Temporal were left out; make test-extra runs them.'

# Rust's linters, the tests that need Rust for wasm or Temporal's server, which Debian 12 lacks, and Datasette's tasks.
# It needs micromamba, to fetch both; or else rustup, and the program temporal on the PATH.
test-extra:
	@scripts/setup.sh temporal rust chromium
	for crate in $(CRATES); do \
		(cd $$crate && export $(RUST) && cargo fmt --check && cargo clippy --quiet --target wasm32-unknown-unknown --all-targets -- -D warnings) || exit; \
	done
	$(RUST) rustfmt --edition 2024 --check internal/scaffold/templates/rust/*/src/lib.rs
	cd sdk/rust && $(RUST) cargo test --quiet
	cd examples/plugins/personal-data && $(RUST) cargo test --quiet
	$(TEST) -run '$(EXTRA)' $(EXTRA_PACKAGES)
	python3 -B -m unittest discover --quiet --start-directory bench/apps
	$(MAKE) apps ARGS="--only datasette --out $$(mktemp -d)/study"

# The unit tests in AssemblyScript.
kits:
	@scripts/setup.sh assemblyscript
	cd sdk/assemblyscript/test && node ../run-tests.mjs
	cd examples/plugins/table-judge && npm test --silent

# The race detector slows wasm and browsers down, so it gets only a few of their tests.
race:
	@scripts/setup.sh chromium gcc
	CGO_ENABLED=1 $(TEST) -race ./internal/enforce ./internal/egress ./sdk/... ./internal/config ./internal/extract ./cmd/internal/terminal \
		./internal/model/... ./internal/record ./internal/suggest ./internal/tools
	CGO_ENABLED=1 $(TEST) -race ./host -run '$(RACE)'

# The figures of docs/benchmarks.md, beside the peers. It wants a quiet machine, and about 10 minutes.
bench: build
	@scripts/setup.sh chromium node
	bench/run.sh

# The benchmark in seven real applications, which it installs. For ARGS, see docs/apps.md.
apps: build
	@scripts/setup.sh chromium node git
	python3 -B bench/apps/run.py $(ARGS)

# Time and tokens beside Playwright MCP's, in five of those. It wants a quiet machine.
apps-peer: build
	@scripts/setup.sh chromium node git
	python3 -B bench/apps/peer_bench.py $(ARGS)

# The guard in five real applications, for docs/security.md. For ARGS, see bench/apps/README.md.
guard-bench: build
	@scripts/setup.sh chromium
	python3 -B bench/apps/guard_bench.py $(ARGS)

# The figures of docs/our-study.md. It takes about 20 minutes.
study: build
	@scripts/setup.sh chromium node todomvc swagger python miniwob
	bench/study/run.sh .harness/study

# A study of `react` with Ollama and SmolLM3-3B; see docs/models.md. SET is test or development.
real-model: build
	@scripts/setup.sh chromium miniwob
	bench/model/run.sh
