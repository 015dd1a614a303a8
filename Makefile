# Every target does its own set-up. ARGS goes to the command: make run ARGS="--port 9000"
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
PINS := server/constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(PINS)
NPM_RUN := $(BIN)/python client_web/hatch_build.py
# A worker takes a whole file at a time, so that the file's tests share its servers.
SIDE_BY_SIDE := --numprocesses auto --dist loadfile --no-loadscope-reorder
PYTEST := $(BIN)/pytest $(SIDE_BY_SIDE)
LOWEST := $(VENV)/lowest
INSTALL_LOWEST := $(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check --constraint $(LOWEST)/constraints.txt
LOWEST_TESTS := $(addprefix tests/,cli client formats/test_samples.py protocol replay room site/matches/test_rating.py \
	site/backend site/players/test_keys.py site/rooms/test_rooms.py store/client/test_topology.py store/embedded web)

.PHONY: run test test-quick test-lowest lint upgrade-test chaos bench page tools

run: page
	@$(if $(ARGS),,echo 'To play from a phone too: make run ARGS="--host 0.0.0.0"')
	@exec $(BIN)/sporefield serve $(ARGS)

test: page tools
	$(PYTEST) $(ARGS)

test-quick: page tools
	$(PYTEST) --ignore tests/browser --ignore tests/faults -m "not slow" $(ARGS)

# Some tests of each library's use, on the lowest versions that pyproject.toml allows.
# The lowest standardwebhooks has no wheel, so it goes in while pip may still fetch its build tools.
test-lowest: page tools
	$(BIN)/python -m venv $(LOWEST)
	$(BIN)/python tests/project/lowest_versions.py > $(LOWEST)/constraints.txt
	$(INSTALL_LOWEST) editables hatchling py-rattler hypothesis jsonschema psutil pytest-asyncio pytest-timeout pytest-xdist
	$(INSTALL_LOWEST) standardwebhooks
	$(INSTALL_LOWEST) --no-build-isolation --editable .
	$(LOWEST)/bin/pytest $(SIDE_BY_SIDE) $(or $(ARGS),-m "not slow" --ignore tests/web/api/test_description.py $(LOWEST_TESTS))
	$(LOWEST)/bin/pytest tests/cli/test_arena_command.py tests/store/embedded -k "table_ranks or first_fetch"

lint: $(VENV)/.development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM_RUN) check

# FROM is a commit; by default, the last release.
upgrade-test: $(VENV)/.development
	UPGRADE_FROM='$(FROM)' $(BIN)/python -m tests.release.upgrade $(ARGS)

chaos: $(VENV)/.development
	$(BIN)/python -m tests.faults.chaos --faults 1000 $(ARGS)

bench: $(VENV)/.development
	$(BIN)/python -m tests.bench $(ARGS)

page: $(VENV)/.installed
	@$(NPM_RUN) build

tools: $(VENV)/.development
	@$(BIN)/python -m tests.support.tools

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or later is needed: install it, or set PYTHON." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing into $(VENV) and building the page; the first time takes about a minute."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.development: $(VENV)/.installed
	@echo "Installing the tools for tests into $(VENV)."
	@$(INSTALL) --editable '.[dev]'
	@touch $@
