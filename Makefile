# Every target sets up what it needs in .venv. PYTHON picks the interpreter, and ARGS goes to pytest or build.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
PIP := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(VENV)/bin/python -m pytest
KERNELS := $(shell find src -name '*.pyx' -o -name '*.pxi' -o -name '*.pxd')
HEADERS := $(shell find src -name '*.h')
BUILT := $(VENV)/built

.PHONY: help demo build test test-slow lint format bench wheel fuzz clean
.PHONY: sanitize test-avx512 test-neon test-windows check-macos check-msvc test-newest test-oldest lint-workflow

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

demo: build ## Count 16 queens, and anneal the English list
	$(VENV)/bin/puzzlecore queens count 16
	$(VENV)/bin/puzzlecore alphabet anneal

build: $(BUILT) ## Compile the kernels that changed

test: build $(VENV)/has-test ## Run the tests
	$(PYTEST) --numprocesses auto --maxprocesses 8 --dist loadfile $(ARGS)

test-slow: build $(VENV)/has-test ## Run the slow tests, such as the checks at large n
	$(PYTEST) --numprocesses auto -m slow --timeout 0 $(ARGS)

lint: build $(VENV)/has-test $(VENV)/has-lint ## Run ruff, cython-lint and mypy
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/cython-lint $(KERNELS)
	$(VENV)/bin/mypy

format: $(VENV)/has-lint ## Format the Python code
	$(VENV)/bin/ruff check --fix-only .
	$(VENV)/bin/ruff format .

bench: build $(VENV)/has-test $(VENV)/has-bench ## Time the kernels against their twins and rivals
	-$(PIP) --group rivals
	mkdir -p build
	$(PYTEST) bench --timeout 0 --benchmark-quiet --benchmark-json=build/bench.json $(ARGS)
	$(VENV)/bin/python bench/draw.py build/bench.json build/bench.png

wheel: $(VENV)/has-build ## Build an sdist and a wheel from it in dist/, and try the wheel
	tools/check_wheel.sh $(VENV)/bin/python $(ARGS)

sanitize: build $(VENV)/has-test ## Run the tests under ASan and UBSan, with bounds checks
	tools/test_build.sh sanitize $(ARGS)

test-avx512: build $(VENV)/has-test ## Test the avx512 set on an AVX2 CPU; needs libsimde-dev
	tools/test_build.sh avx512 $(ARGS)

test-neon: build ## Test the neon set on Debian x86; needs qemu-user and gcc-aarch64-linux-gnu
	tools/test_build.sh neon $(ARGS)

test-windows: build ## Test a cross-compiled Windows wheel under Wine; needs wine, MinGW-w64, micromamba
	tools/test_windows.sh $(ARGS)

check-msvc: build ## Check every kernel in clang's MSVC mode; needs clang, MinGW-w64, micromamba
	tools/check_compilers.sh msvc

check-macos: build $(VENV)/has-zig ## Compile every kernel for both kinds of Mac; needs clang, lld, llvm, micromamba
	tools/check_compilers.sh macos

test-newest: ## Run the tests on Python 3.14 with the newest dependencies; needs micromamba
	tools/test_versions.sh newest $(ARGS)

test-oldest: ## Run the tests on the oldest Python and dependencies allowed; needs micromamba
	tools/test_versions.sh oldest $(ARGS)

lint-workflow: $(VENV)/has-wheels ## Lint the GitHub workflow and the scripts; needs micromamba
	tools/lint_workflow.sh

FUZZ_SECONDS ?= 600
fuzz: build $(VENV)/has-fuzz ## Fuzz each file reader for FUZZ_SECONDS
	for fuzzer in tools/fuzz_*.py; do \
	    $(VENV)/bin/python $$fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=10 || exit; done

clean: ## Remove all that was built, but keep .venv
	rm -rf build dist $(BUILT)
	find src -name '*.so' -delete

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) 'pip>=25.1'
	@touch $@

.PRECIOUS: $(VENV)/has-%
$(VENV)/has-%: pyproject.toml $(VENV)/created
	$(PIP) --group $*
	@touch $@

$(VENV)/installed: pyproject.toml $(VENV)/has-build
	@echo "Compiling the kernels takes a few minutes."
	$(PIP) --no-build-isolation --editable .
	@touch $@ $(BUILT)

# A first install has just compiled everything, which make cannot see.
$(BUILT): setup.py $(KERNELS) $(HEADERS) | $(VENV)/installed
	@[ -e $@ ] && [ -z "$$(find $^ -newer $@)" ] || $(VENV)/bin/python setup.py --quiet build_ext --inplace
	@touch $@
