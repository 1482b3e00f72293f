PYTHON ?= python3
BIN := .venv/bin
# tokenizers 1.0 has another API and file format than the 0.23 in .venv, so it gets an environment of its own.
TOKENIZERS_1 := .venv-tokenizers-1
# So does each version of transformers, which is the oracle for loaders and chat templates.
TRANSFORMERS := .venv-transformers-4/.ready .venv-transformers-5/.ready
TRANSFORMERS_4 := 4.57.6
TRANSFORMERS_5 := 5.27.1

# Without Node.js, the tests of the JavaScript skip.
NODE_MODULES := $(if $(shell command -v npm),node_modules/.ready)
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadfile

.PHONY: run quick test lint web bench

run: .venv/.app
	$(BIN)/python -m tokenizer serve $(ARGS)

quick: .venv/.dev $(NODE_MODULES)
	$(PYTEST) --quick $(ARGS)

test: .venv/.dev $(TOKENIZERS_1)/.ready $(TRANSFORMERS) $(NODE_MODULES)
	$(PYTEST) $(ARGS)

lint: .venv/.dev node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	node bundle.js --check

web: node_modules/.ready
	node bundle.js

bench: .venv/.dev $(TOKENIZERS_1)/.ready
	TOKENIZERS_1_PYTHON=$(TOKENIZERS_1)/bin/python $(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/.dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@

$(TOKENIZERS_1)/.ready:
	test -x $(TOKENIZERS_1)/bin/python || $(PYTHON) -m venv $(TOKENIZERS_1)
	$(TOKENIZERS_1)/bin/python -m pip install tokenizers==1.0.0
	touch $@

.venv-transformers-%/.ready:
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install transformers==$(TRANSFORMERS_$*) jinja2 sentencepiece protobuf
	touch $@

node_modules/.ready: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
