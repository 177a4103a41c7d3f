PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: lab demo test test-systems lint notebooks benchmark pins

demo: $(READY)
	$(BIN)/decision-tree demo

test: lint
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder -rs

# Gradescope's bundle and the container in bare systems, which needs root, and the kit in Pyodide.
test-systems: $(READY)
	$(BIN)/pytest tests/systems -n 2 --dist loadfile -rs

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

lab: $(READY)
	$(BIN)/decision-tree build
	$(BIN)/jupyter lab

# After any change to decision_tree/ or source/.
notebooks: $(READY)
	$(BIN)/python tools/refresh.py

benchmark: $(READY)
	$(BIN)/python -m benchmarks.grading --sample 16
	$(BIN)/python -m benchmarks.week
	$(BIN)/python -m benchmarks.marking
	$(BIN)/python -m benchmarks.similar
	$(BIN)/python -m benchmarks.cart

pins: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@
