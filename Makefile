PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/python -m pha_core app

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

.venv/installed: requirements.txt
	$(PYTHON) tools/install.py
	touch $@

.venv/installed-dev: .venv/installed requirements-dask.txt requirements-dev.txt
	$(BIN)/pip install -r requirements-dask.txt -r requirements-dev.txt
	touch $@
