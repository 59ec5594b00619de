PYTHON ?= python3
DATA ?= ../shared/data
ARGS ?=

VENV := .venv
BIN := $(VENV)/bin
PY := $(BIN)/python
PIP_INSTALL := $(PY) -m pip install --quiet --constraint constraints.txt
# Build constraints pin what kenlm is compiled with, CMake included.
INSTALL_PROJECT := READGATE_SKIP_EXTENSIONS=1 $(PIP_INSTALL) --build-constraint constraints.txt --editable

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help install install-dev demo test lint format kafka bench bench-kafka faults fuzz \
	lmplz model evaluation dist pins clean

help: ## List the targets. ARGS="..." goes to a target's command
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

$(VENV)/.tools: constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit( \
		f"readgate needs Python 3.11 to 3.13, not {sys.version.split()[0]}: set PYTHON")'
	test -x $(PY) || $(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) pip setuptools cython
	@touch $@

$(VENV)/.plain: $(VENV)/.tools pyproject.toml
	@echo "Installing the dependencies. The first run compiles kenlm, which takes minutes."
	$(INSTALL_PROJECT) .
	@touch $@

$(VENV)/.dev: $(VENV)/.plain
	$(INSTALL_PROJECT) '.[dev]'
	@touch $@

# setup.py knows which extensions are stale, so it is asked every time.
install: $(VENV)/.plain ## Set up .venv without extras, and compile what has changed
	@$(PY) setup.py --quiet build_ext --inplace >&2

install-dev: $(VENV)/.dev install ## The same, with every extra and the development tools

demo: install ## Send documents through a broker and the filter
	$(BIN)/readgate demo $(ARGS)

test: install-dev ## Run the tests
	$(PY) -m pytest $(ARGS)

lint: $(VENV)/.dev ## Check style, formatting, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.dev ## Format the code and fix what ruff can
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

kafka: install ## Start Apache Kafka on 127.0.0.1:9092 (needs Java 17 and Maven)
	$(PY) -m stream_app.streaming.tools.brokers.apache $(ARGS)

bench: install-dev ## Benchmark scoring on the files named in ARGS
	$(PY) -m benchmarks.scoring $(ARGS)

bench-kafka: install-dev ## Benchmark the filter on Apache Kafka, on the files named in ARGS
	$(PY) -m benchmarks.kafka $(ARGS)

faults: install-dev ## Run the long fault test on Apache Kafka
	$(PY) -m tests.faults.long_run $(ARGS)

fuzz: install-dev ## Fuzz the compiled core and the bundle loader under AddressSanitizer
	$(PY) -m tests.fuzz $(ARGS)

lmplz: install ## Build KenLM's estimator into the cache (needs CMake and Boost)
	$(PY) -m model_export.language.lmplz

model: install-dev ## Rebuild the shipped bundle from DATA (needs lmplz and Link Grammar)
	$(BIN)/readgate train --data $(DATA) --output stream_app/model $(ARGS)

evaluation: install-dev ## Rewrite the tables of the model card, evaluation and coherence pages
	$(PY) -m model_export.model_card $(DATA)
	$(PY) -m model_export.evaluation.manual $(DATA)
	$(PY) -m model_export.coherence $(DATA)

dist: $(VENV)/.dev ## Build the source distribution, and a wheel from it, into dist/
	$(PY) -m build $(ARGS)

# pip resolves for one Python only; uv resolves for all that the project supports.
pins: ## Bring constraints.txt in line with pyproject.toml (needs uv)
	uv pip compile pyproject.toml --all-extras --group build --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

clean: ## Delete compiled files; .venv stays
	rm -rf build dist
	find stream_app -name '*.so' -delete
