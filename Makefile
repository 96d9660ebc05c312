PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint requirements-dev.txt
# The environment is made anew if PYTHON names another version.
CREATED := $(VENV)/created-$(shell $(PYTHON) -c 'import platform; print(platform.python_version())')

.PHONY: demo test lint

demo: $(VENV)/installed
	$(BIN)/ufer demo

test: $(VENV)/installed-dev
	$(BIN)/pytest

lint: $(VENV)/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/tsc
	node_modules/.bin/prettier --check "src/ufer/server/static/*.js"

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

$(CREATED):
	$(PYTHON) -m venv --clear $(VENV)
	touch $@

$(VENV)/installed: $(CREATED) pyproject.toml requirements-dev.txt
	$(PIP) --editable .
	touch $@

$(VENV)/installed-dev: $(CREATED) pyproject.toml requirements-dev.txt
	$(PIP) --editable ".[cjk,ray,research]" --group dev
	touch $@
