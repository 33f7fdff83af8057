PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The tests start hundreds of processes, and without this each of them might compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-newest test-oldest test-versions lint generate bench soak

run: .venv/runs
	$(BIN)/campaign-ledger serve --demo $(ARGS)

test: .venv/develops .venv/generates
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

# The quick tests, each time in a new environment and with none of constraints.txt's pins.
UV := .venv/uv/bin/uv
QUICK := tests/core tests/store tests/caerbannog tests/planefate tests/freeform tests/upgrades tests/cli tests/http
QUICK += --ignore tests/http/test_openapi.py -k 'not browser'
TEST_TOOLS := mcp pytest pytest-xdist hypothesis playwright pyyaml rfc8785
NEWEST_PYTHON ?= $(shell $(UV) python list --color never | grep -v freethreaded | grep -o -m 1 '^cpython-[^-]*')

# Its arguments are the environment's folder, its Python, and how uv chooses the libraries' versions.
define quick_tests
	$(UV) venv --quiet --clear --python $(2) $(1)
	$(UV) pip install --quiet --python $(1) --resolution $(3) --requirement pyproject.toml
	$(UV) pip install --quiet --python $(1) --editable . $(TEST_TOOLS)
	$(1)/bin/pytest --numprocesses auto --dist worksteal $(QUICK) $(ARGS)
endef

test-versions: test-newest test-oldest

test-newest: $(UV)
	$(call quick_tests,.venv/newest,$(NEWEST_PYTHON),highest)

test-oldest: $(UV)
	$(call quick_tests,.venv/oldest,3.11,lowest-direct)

$(UV):
	$(PYTHON) -m venv .venv/uv
	.venv/uv/bin/python -m pip install --quiet --disable-pip-version-check uv

lint: .venv/develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

generate: .venv/develops
	GENERATE=1 $(BIN)/pytest --quiet tests/docs/test_reference.py tests/upgrades/test_contract.py tests/projections/test_versions.py

bench: .venv/develops
	$(BIN)/python -m benchmarks $(ARGS)

SOAK_TIMES ?= 8
SOAK_SEED ?= $(shell date +%s)

soak: .venv/develops
	SOAK_TIMES=$(SOAK_TIMES) SOAK_SEED=$(SOAK_SEED) $(BIN)/pytest tests/soak tests/imports/test_any_file.py $(ARGS)

.venv/runs: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Campaign Ledger needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/develops: .venv/runs
	$(PIP) --no-compile --editable '.[dev]'
	touch $@

# The client generator that a test runs needs older versions of httpx and Typer, so it has an environment of its own.
.venv/generates: tests/other_tools/generator.txt | .venv/runs
	$(PYTHON) -m venv .venv/generator
	.venv/generator/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch $@
