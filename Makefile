# Each target sets up what it needs in $(VENV). It takes Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
DIST ?= dist
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: help demo test test-lowest lint bench wheel

help:
	@echo "make demo             search the documentation of Python, NumPy and SciPy"
	@echo "make test             run the tests"
	@echo "make test-lowest      run them on the lowest versions that pyproject.toml allows"
	@echo "make lint             check style, types and the imports between packages"
	@echo "make bench DATA=DIR   run the benchmarks on DIR/collections and DIR/topics"
	@echo "make wheel            build the wheel into dist/"

demo: $(VENV)/.installed
	@$(BIN)/searchclust demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest

test-lowest:
	PYTHON="$(PYTHON)" .ci/test-lowest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(if $(DATA),,$(error Name the data, as in make bench DATA=DIR))
	$(BIN)/python -m tests.benchmarks --data "$(DATA)"

wheel: $(VENV)/.installed-dev
	$(BIN)/python -m build --wheel --outdir "$(DIST)"

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable ".[dev]"
	@touch $@ $(VENV)/.installed
