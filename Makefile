# Every target installs the pinned toolchain first, if it is missing. See docs/development.md.

PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PRESET ?= release

TOOLCHAIN := $(shell $(PYTHON) tools/toolchain.py prefix)
READY := $(TOOLCHAIN)/.ready
TOOLS := $(TOOLCHAIN)/bin
BUILD_DIR = $(if $(filter release,$(PRESET)),build,build/$(PRESET))
PYTEST = LAUTER_BIN=$(abspath $(BUILD_DIR))/bin/lauter $(TOOLS)/pytest --numprocesses $(JOBS) --dist loadgroup

export PATH := $(TOOLS):$(PATH)
export LAUTER_TOOLCHAIN := $(TOOLCHAIN)

# FILES narrows format and tidy to the given files.
FILES ?= $(shell git ls-files --cached --others --exclude-standard)
CXX_FILES = $(wildcard $(filter %.cpp %.h,$(FILES)))
PYTHON_FILES = $(wildcard $(filter %.py,$(FILES)))
WEB_FILES = $(filter web/%,$(FILES))
WEB_TOOLS := web/node_modules/.package-lock.json

.PHONY: all configure dev test test-all test-heavy unit contract demo dist reference record bench fuzz format lint tidy env clean

## Builds build/bin/lauter. PRESET picks another build, TARGET another CMake target.
all: configure
	$(TOOLS)/cmake --build $(BUILD_DIR) --parallel $(JOBS) --target $(or $(TARGET),lauter)

$(READY):
	$(PYTHON) tools/toolchain.py install

# The linters and the browser driver of web/. The build installs what it needs by itself.
$(WEB_TOOLS): web/package-lock.json | $(READY)
	$(TOOLS)/npm ci --prefix web --prefer-offline --loglevel=error

# A build folder belongs to one toolchain: configure it afresh when the pins change.
configure: $(READY)
	@grep -qsF '$(TOOLCHAIN)' $(BUILD_DIR)/build.ninja || \
		$(TOOLS)/cmake --preset $(PRESET) --fresh --log-level=WARNING

## Builds build/dev/bin/lauter, unoptimized.
dev:
	@$(MAKE) --no-print-directory PRESET=dev

## Runs the C++ tests, then the tests that drive the binary. ARGS goes to pytest.
test: unit all
	$(PYTEST) -m "not heavy" $(ARGS)

## Runs the tests that take minutes or need more than the toolchain.
test-heavy: all $(WEB_TOOLS)
	$(PYTEST) -m heavy $(ARGS)

test-all: test test-heavy

unit: configure
	$(TOOLS)/cmake --build $(BUILD_DIR) --parallel $(JOBS) --target unit_tests
	$(TOOLS)/ctest --test-dir $(BUILD_DIR) --parallel $(JOBS) --output-on-failure

## Runs the engines' contract suite on your own warehouse: the TARGET of a PROFILE, found in PROFILES_DIR.
contract: configure
	$(TOOLS)/cmake --build $(BUILD_DIR) --parallel $(JOBS) --target contract
	$(BUILD_DIR)/bin/contract '$(PROFILE)' '$(TARGET)' '$(or $(PROFILES_DIR),$(DBT_PROFILES_DIR))'

## Builds an example project on embedded DuckDB and shows some of its rows.
demo: all
	tools/demo.sh $(abspath $(BUILD_DIR))/bin/lauter $(BUILD_DIR)/demo

## Packs a wheel and a tarball that carry their own libraries, into build/dist.
dist: all
	$(TOOLS)/python tools/dist/pack.py $(BUILD_DIR)/bin/lauter build/dist

## Rewrites docs/reference.md from the flags.
reference: all
	$(TOOLS)/python tools/reference.py $(BUILD_DIR)/bin/lauter > docs/reference.md

## Records what real dbt gives for the steps of tests/examples.
record: $(READY)
	cd tests && $(TOOLS)/python -m examples.record

## Times lauter beside its peers. ARGS names one benchmark and its flags.
bench: all $(WEB_TOOLS)
	@$(MAKE) --no-print-directory TARGET=jinja_driver
	bench/run.sh $(ARGS)

## Fuzzes each parser for FUZZ_SECONDS, or only those named in ARGS.
fuzz:
	@$(MAKE) --no-print-directory PRESET=fuzz TARGET=fuzzers
	$(TOOLS)/python tools/fuzz.py --build-dir build/fuzz --seconds $(or $(FUZZ_SECONDS),900) $(ARGS)

format: $(READY) $(if $(WEB_FILES),$(WEB_TOOLS))
	@$(if $(WEB_FILES),$(TOOLS)/npm run --prefix web --silent format)
	@$(if $(CXX_FILES),$(TOOLS)/clang-format -i $(CXX_FILES))
	@$(if $(PYTHON_FILES),$(TOOLS)/ruff format --quiet --force-exclude $(PYTHON_FILES))

lint: $(READY) $(WEB_TOOLS)
	@$(if $(CXX_FILES),$(TOOLS)/clang-format --dry-run --Werror $(CXX_FILES))
	$(TOOLS)/ruff format --check
	$(TOOLS)/ruff check
	$(TOOLS)/mypy
	$(TOOLS)/npm run --prefix web --silent lint
	@$(MAKE) --no-print-directory tidy

tidy: $(READY)
	@$(MAKE) --no-print-directory configure PRESET=tidy
	@$(TOOLS)/cmake --build build/tidy --target build.ninja >/dev/null
	@$(TOOLS)/python tools/tidy.py --build-dir build/tidy --jobs $(JOBS) $(filter %.cpp,$(CXX_FILES))

## Prints the exports that put the toolchain in a shell: eval "$(make env)"
env:
	@$(PYTHON) tools/toolchain.py install >&2
	@echo 'export LAUTER_TOOLCHAIN="$(TOOLCHAIN)" PATH="$(TOOLS):$$PATH"'

clean:
	rm -rf build
