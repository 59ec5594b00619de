PYTHON ?= python3
DATA ?= ../shared/data
ARGS ?=

VENV := .venv
BIN := $(VENV)/bin
PY := $(BIN)/python
PIP_INSTALL := $(PY) -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Build constraints pin what kenlm is compiled with, CMake included.
INSTALL_PROJECT := READGATE_SKIP_EXTENSIONS=1 $(PIP_INSTALL) --build-constraint constraints.txt
# pip and the compiler do not wait for each other.
WHILE_COMPILING := $(MAKE) --no-print-directory --silent --jobs 2 compile
PYTEST := -m pytest --numprocesses auto --maxprocesses 8 --dist loadfile
CYTHON_FILES = $(shell find stream_app -name '*.pyx' -o -name '*.pxd')
COMPILED_MODULES = $(subst /,.,$(basename $(filter %.pyx,$(CYTHON_FILES))))

.DEFAULT_GOAL := help
.PHONY: help compile install-demo install install-dev install-all demo test test-slow test-all \
	test-lowest lint format kafka bench bench-kafka bench-extraction faults fuzz lmplz model \
	evaluation dist pins clean

help: ## List the targets. ARGS="..." goes to a target's command
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-17s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

$(VENV)/.tools: constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 14) or sys.exit( \
		f"readgate needs Python 3.11 to 3.14, not {sys.version.split()[0]}: set PYTHON")'
	@echo "Setting up $(VENV)" >&2
	@test -x $(PY) || $(PYTHON) -m venv $(VENV)
	@$(PIP_INSTALL) pip setuptools cython tqdm
	@touch $@

# kenlm takes longer to compile than all the rest, and the demo does not use it. Nor does it
# import most of the packages' modules, so their bytecode waits for the next step too.
$(VENV)/.demo: $(VENV)/.tools pyproject.toml
	@$(PY) -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		print(*project["dependencies"], sep="\n")' | grep -v '^kenlm' > $(VENV)/demo.txt
	@$(PIP_INSTALL) --no-compile --no-warn-conflicts --requirement $(VENV)/demo.txt
	@READGATE_SKIP_EXTENSIONS=1 $(PIP_INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.plain: $(VENV)/.demo
	@echo "Installing the remaining packages. kenlm takes a minute or two to compile." >&2
	@CPPFLAGS="-g0 $(CPPFLAGS)" $(INSTALL_PROJECT) --editable .
	@$(PY) -m compileall -qq $(VENV)/lib || true
	@touch $@

$(VENV)/.dev: $(VENV)/.plain
	@echo "Installing the extras and the development tools" >&2
	@$(INSTALL_PROJECT) --editable '.[dev]'
	@touch $@

$(VENV)/.frameworks: $(VENV)/.dev
	$(PIP_INSTALL) --group frameworks
	@touch $@

# setup.py knows which extensions are stale, so it is asked every time.
compile: $(VENV)/.tools
	@$(PY) setup.py --quiet build_ext --inplace >&2

install-demo:
	@$(WHILE_COMPILING) $(VENV)/.demo

install: ## Set up .venv without extras, and compile what has changed
	@$(WHILE_COMPILING) $(VENV)/.plain

install-dev: ## The same, with every extra and the development tools
	@$(WHILE_COMPILING) $(VENV)/.dev

install-all:
	@$(WHILE_COMPILING) $(VENV)/.frameworks

demo: $(if $(findstring kenlm,$(ARGS)),install,install-demo) ## Send documents through a broker and the filter
	$(BIN)/readgate demo $(ARGS)

test: install-dev ## Run the quick tests
	$(PY) $(PYTEST) -m 'not slow' $(ARGS)

test-slow: install-all ## Run the broker, fault, browser and other slow tests
	$(PY) $(PYTEST) -m slow $(ARGS)

test-all: install-all ## Run both
	$(PY) $(PYTEST) $(ARGS)

test-lowest: compile $(BIN)/uv ## Run the quick tests on the lowest versions that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(PY) $(VENV)-lowest
	READGATE_SKIP_EXTENSIONS=1 $(BIN)/uv pip install --quiet --python $(VENV)-lowest \
		--resolution lowest-direct --editable '.[dev]'
	$(VENV)-lowest/bin/python $(PYTEST) -m 'not slow' $(ARGS)

# A stub leaves out Cython's own methods, and constants that only compiled code reads.
lint: install-dev ## Check style, formatting, types, stubs and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@PATH="$(abspath $(BIN)):$$PATH" cython-lint --max-line-length 110 $(CYTHON_FILES)
	$(BIN)/mypy
	@$(PY) -m mypy.stubtest --mypy-config-file pyproject.toml --ignore-missing-stub $(COMPILED_MODULES)
	$(BIN)/lint-imports

format: $(VENV)/.dev ## Format the code and fix what ruff can
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

kafka: install ## Start Apache Kafka on 127.0.0.1:9092 (needs Java 17 and Maven)
	$(PY) -m stream_app.streaming.tools.brokers.apache $(ARGS)

bench: install-dev ## Benchmark scoring, on the files or the --data in ARGS
	$(PY) -m benchmarks.scoring $(ARGS)

bench-kafka: install-dev ## Run `readgate bench` on Apache Kafka, on the same
	$(PY) -m benchmarks.kafka $(ARGS)

bench-extraction: install-dev ## Measure the main text, its metadata and an extractor's names, on DATA
	$(PY) -m benchmarks.fidelity $(DATA)
	$(PY) -m benchmarks.metadata $(DATA)
	$(PY) -m benchmarks.pages $(DATA)
	$(PY) -m benchmarks.pages $(DATA) --held-out
	$(PY) -m benchmarks.extraction $(DATA) $(ARGS)

faults: install-dev ## Run the long fault test on Apache Kafka
	$(PY) -m tests.faults.long_run $(ARGS)

fuzz: install-dev ## Fuzz the compiled core and the bundle loader under AddressSanitizer
	$(PY) -m tests.fuzz $(ARGS)

lmplz: install ## Build KenLM's estimator into the cache (needs CMake and Boost)
	$(PY) -m model_export.language.lmplz

model: install-dev ## Rebuild the shipped bundle from DATA (needs lmplz, Link Grammar and a thesaurus)
	$(BIN)/readgate train --data $(DATA) --output stream_app/model $(ARGS)

evaluation: install-dev ## Rewrite the models' tables in docs/research from DATA
	$(PY) -m model_export.evaluation $(DATA) $(ARGS)

dist: $(VENV)/.dev ## Build the source distribution, and a wheel from it, into dist/
	$(PY) -m build $(ARGS)

$(BIN)/uv: | $(VENV)/.tools
	$(PIP_INSTALL) uv

# pip resolves for one Python only; uv resolves for all that the project supports.
pins: $(BIN)/uv ## Bring constraints.txt in line with pyproject.toml
	$(BIN)/uv pip compile pyproject.toml --all-extras --group build --group frameworks --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

clean: ## Delete compiled files; .venv stays
	rm -rf build dist
	find stream_app -name '*.so' -delete
