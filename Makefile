PYTHON ?= $(shell for each in python3.11 python3.12 python3.13; do $$each -c '' 2>/dev/null && echo $$each && exit; done; echo python3)
BIN := .venv/bin
# Some models compile to the columns of the last input, so they are linted on a workspace that has had none.
SQLFLUFF := NEARDUP_WORKSPACE=target/lint $(BIN)/sqlfluff
PROJECT := --quiet --constraint constraints.txt --editable '.[dev,pgvector,qdrant,ray]'
export DO_NOT_TRACK := 1
# Set-up compiles no module. Python compiles the few that it imports, and must be free to keep them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo demo-definitions test pytest lint format setup lock

demo: setup
	@echo "Building the demo. The first time, this also downloads and prepares the model."
	$(BIN)/dbt build --quiet
	$(BIN)/neardup report

demo-definitions: setup
	for name in same_facts nothing_new same_story same_thing; do \
		$(BIN)/neardup run examples/definitions/corpus.jsonl --quick --definition $$name -w neardup-out/$$name || exit; \
	done

test: setup
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

# Each worker has one core, on which the idle threads of BLAS and torch would only spin.
pytest: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadscope --no-loadscope-reorder --durations 10

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(SQLFLUFF) lint models tests/data

format: setup
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(SQLFLUFF) fix models tests/data

setup: .venv/installed

# uv is several times quicker, but reads none of pip's settings. So pip chooses the build of torch, and installs
# everything where uv cannot reach an index.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --no-deps --constraint constraints.txt torch uv
	UV_HTTP_TIMEOUT=180 $(BIN)/uv pip install --python $(BIN)/python $(PROJECT) || $(BIN)/pip install --no-compile $(PROJECT)
	touch $@

# Pins what is installed now. A build tag such as +cpu is dropped, so that the pin suits any platform.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+[a-z0-9.]*$$//' > constraints.txt
