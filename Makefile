PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c deploy/constraints.txt

# Tests and benchmarks start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long check catalogues bench soak

run: $(VENV)/.installed
	@$(BIN)/lorebound

test: $(VENV)/.developing
	$(BIN)/pytest -n auto --dist worksteal -m 'not long' $(ARGS)

test-long: $(VENV)/.developing
	$(BIN)/pytest -n auto --dist worksteal -m long $(ARGS)

check: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/python -m deploy.i18n.catalogues --check

catalogues: $(VENV)/.developing
	$(BIN)/python -m deploy.i18n.catalogues $(ARGS)

bench: $(VENV)/.developing
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/.developing
	$(BIN)/python -m benchmarks.soak $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Lorebound needs Python 3.11 or newer. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -m venv $(VENV)

# A later `pip install '.[extra]'` rewrites the command to run a copy, which `git pull` would not update.
$(VENV)/.installed: pyproject.toml deploy/constraints.txt $(wildcard $(BIN)/lorebound) | $(BIN)/python
	@echo "Setting up in $(VENV). The first time takes a minute or two." >&2
	@$(INSTALL) -e . </dev/null >&2
	@touch $@

$(VENV)/.developing: pyproject.toml deploy/constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ $(VENV)/.installed
