# Each target sets up what it needs. Python 3.11 or newer, with venv, is all that must be installed.

PYTHON ?= python3

BIN := .venv/bin
WEB := services/wuphf_broker/web
NPM := $(BIN)/python deploy/node.py npm

INSTALLED := .venv/installed
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json
WEB_PAGE := $(WEB)/dist/index.html
WEB_SOURCES := $(shell find $(WEB) \( -name node_modules -o -name dist \) -prune -o -type f -print)

RUNTIMES := .venv/runtimes
CLIS := $(RUNTIMES)/installed
# Apart from the CLIs, which the runner's image has too.
OPENCLAW := .venv/openclaw
GATEWAY := $(OPENCLAW)/installed
WITH_NEW_NODE := $(BIN)/python deploy/node.py --for-openclaw

.PHONY: run test test-browser test-runtimes test-compose lint contract constraints
.DELETE_ON_ERROR:

# Flags go in ARGS: make run ARGS="--provider ollama"
run: $(WEB_PAGE)
	$(BIN)/wuphf up $(ARGS)

test: $(WEB_PAGE)
	$(BIN)/pytest $(ARGS)

# Needs Chromium on PATH.
test-browser: $(WEB_PAGE)
	$(BIN)/pytest tests/browser $(ARGS)

test-runtimes: $(WEB_PAGE) $(CLIS) $(GATEWAY)
	PATH="$(CURDIR)/$(RUNTIMES)/node_modules/.bin:$(CURDIR)/$(OPENCLAW)/node_modules/.bin:$$PATH" \
		$(WITH_NEW_NODE) $(BIN)/pytest tests/runtimes $(ARGS)

# Needs Docker, and the images that `docker compose build` makes.
test-compose: $(INSTALLED)
	$(BIN)/pytest tests/compose $(ARGS)

lint: $(INSTALLED) $(WEB_PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) --prefix $(WEB) run check

# Records new events, routes and fields, so that the tests guard them too. It refuses an incompatible change.
contract: $(INSTALLED)
	$(BIN)/python -m tests.support.contract

# Pins every Python dependency. Run it after changing them in pyproject.toml.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev pyproject.toml \
		--no-header --no-annotate --output-file deploy/constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"WUPHF needs Python 3.11 or newer: name one, as in `make run PYTHON=python3.13`.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

# Without the build hook: the rules below build the web page, and only when it has changed.
$(INSTALLED): pyproject.toml deploy/constraints.txt | $(BIN)/uv
	HATCH_BUILD_NO_HOOKS=true $(BIN)/uv pip install --quiet --python $(BIN)/python --system-certs \
		--compile-bytecode --constraint deploy/constraints.txt --editable '.[dev]'
	@touch $@

$(WEB_PACKAGES): $(WEB)/package-lock.json | $(INSTALLED)
	$(NPM) --prefix $(WEB) ci --include=dev --no-audit --no-fund

$(WEB_PAGE): $(WEB_PACKAGES) $(WEB_SOURCES) | $(INSTALLED)
	$(NPM) --prefix $(WEB) run build

$(CLIS): deploy/runtimes.txt | $(INSTALLED)
	$(NPM) --prefix $(RUNTIMES) install --no-audit --no-fund $$(cat deploy/runtimes.txt)
	@touch $@

$(GATEWAY): deploy/openclaw.txt | $(INSTALLED)
	$(WITH_NEW_NODE) npm --prefix $(OPENCLAW) install --no-audit --no-fund --ignore-scripts $$(cat deploy/openclaw.txt)
	@touch $@
