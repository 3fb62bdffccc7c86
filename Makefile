PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench fuzz pictures

demo: .venv/.installed
	$(BIN)/ferryman solve jugs 4 3 2
	$(BIN)/ferryman solve benchmarks/workloads/pancakes.py

test: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest

# For example: make bench SUITES="workloads programs" DATA=path/to/instances
bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(SUITES) $(if $(DATA),--data $(DATA))

fuzz: .venv/.installed-dev
	FERRYMAN_FUZZ=3000 $(BIN)/pytest tests/compiler/test_generated_programs.py

pictures: .venv/.installed-dev
	$(BIN)/python docs/pictures/make.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q src  # as a plain install does
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[pddl,view,networkx,mpi]" --group dev
	$(BIN)/python -m compileall -q src  # as a plain install does
	touch $@ .venv/.installed
