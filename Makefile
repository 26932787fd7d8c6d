PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
RELEASE := lowtide-$(shell go env GOOS)-$(shell go env GOARCH)
PYTHON_TOOLS := .tools/python/bin
LINT := .tools/golangci-lint-v2.15.0

# Nothing needs a C compiler, so nothing depends on whether there is one.
export CGO_ENABLED := 0
# Property tests draw the same cases on every run; try others with `make test RAPID_SEED=0`.
export RAPID_SEED ?= 1

.PHONY: run build test bench chaos fuzz race vuln lint install dist clean

run: build ## Run Lowtide with its demo
	bin/lowtide up --demo

build: ## Install what is missing, and write bin/lowtide
	@scripts/setup.sh bin
	go build -o bin/ ./scripts/lowtide ./infra/local/lowtide-clickhouse

test: build ## Run all tests, against the real services
	@scripts/setup.sh --chromium bin
	go test -count=1 -parallel 6 ./...

bench: build ## Measure against baselines; choose with BENCH="pipeline --scale 0.1"
	go build -o bin/ ./scripts/bench
	bin/bench $(BENCH)

chaos: build ## Break things under load, and check the end state; shorter with CHAOS="--faults 20"
	go build -o bin/ ./scripts/chaos
	bin/chaos $(CHAOS)

FUZZ_TIME ?= 30s
fuzz: ## Fuzz each parser in turn; a failing input is saved as a test
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' shared | while IFS=': ' read -r file _ name; do \
		echo "$$name in $$file"; go test "./$$(dirname $$file)" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) || exit 1; \
	done

race: ## Run the tests, and the program that they start, under the race detector; needs a C compiler
	$(MAKE) test CGO_ENABLED=1 GOFLAGS="-race -p=1 -timeout=30m" GORACE=halt_on_error=1

vuln: ## Look for known vulnerabilities in what the code calls
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 $(VULN) ./...

lint: $(LINT) $(PYTHON_TOOLS)/mypy
	go vet -tags real ./...
	$(LINT) run
	$(PYTHON_TOOLS)/ruff check --no-cache scripts/train
	$(PYTHON_TOOLS)/mypy --strict --cache-dir .tools/mypy scripts/train
	mvn --batch-mode --quiet --file scripts/bench/flink compile checkstyle:check

$(PYTHON_TOOLS)/mypy: scripts/train/requirements.txt
	python3 -m venv .tools/python
	$(PYTHON_TOOLS)/pip install --quiet ruff mypy -r $<
	touch $@

$(LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv .tools/golangci-lint $@

# copy_programs FOLDER: all that runs outside the checkout. The programs find each other side by side.
copy_programs = mkdir -p $(1) && install bin/lowtide bin/lowtide-clickhouse bin/libchdb.so scripts/setup.sh $(1)

install: build ## Put lowtide in $(PREFIX)/bin
	$(call copy_programs,$(PREFIX)/lib/lowtide)
	mkdir -p $(PREFIX)/bin
	ln -sf ../lib/lowtide/lowtide $(PREFIX)/bin/lowtide

dist: build ## Write an archive in dist/
	rm -rf dist/$(RELEASE)
	$(call copy_programs,dist/$(RELEASE))
	cp -R README.md LICENSE docs dist/$(RELEASE)
	tar -C dist -cf - $(RELEASE) | gzip -1 > dist/$(RELEASE).tar.gz
	rm -rf dist/$(RELEASE)

include $(wildcard */*.mk)

clean:
	rm -rf bin dist .tools
