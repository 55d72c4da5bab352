PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := $(VENV)/lowest
LOWEST_PYTHON ?= $(BIN)/python
BIOME := npx --yes @biomejs/biome@2.6.12
PACKAGES := leaderboard ranktop dashboard simulator
# Between them, these use every dependency.
QUICK_TESTS := tests/command/test_dependencies.py tests/command/test_commands.py tests/command/test_files.py \
	tests/command/test_reading.py tests/command/test_remote.py tests/command/test_workbooks.py \
	tests/library/test_basic.py tests/library/test_events.py tests/library/test_seasons.py tests/library/test_writes.py \
	tests/library/test_search.py \
	tests/screen/test_charts.py tests/screen/test_main_job.py tests/screen/test_robustness.py \
	tests/screen/test_setup.py tests/screen/test_snapshots.py tests/servers/test_cluster.py \
	tests/web/test_stream.py tests/web/test_commands.py tests/web/test_clients.py \
	tests/web/test_reads.py tests/web/test_writes.py
# Many tests wait on a server or a timeout, so it takes four workers to keep two cores busy.
WORKERS ?= 4

.PHONY: run test test-lowest bytecode check format bench browsers faults recording clean

run: $(VENV)/installed
	$(BIN)/ranktop demo

test: bytecode
	$(BIN)/pytest -n $(WORKERS) --dist worksteal

test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/python -m compileall -q $(PACKAGES)
	$(LOWEST)/bin/pytest -n $(WORKERS) --dist worksteal $(QUICK_TESTS)

# Under PYTHONDONTWRITEBYTECODE, each run of the command would otherwise compile its modules again.
bytecode: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q $(PACKAGES)

check: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.generate_blocking --check
	$(BIN)/python -m scripts.lint_lua
	$(BIOME) ci --error-on-warnings

format: $(VENV)/installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/python -m scripts.generate_blocking
	$(BIOME) check --write

bench: bytecode
	-npm install --silent --prefix benchmarks/redis-rank
	$(BIN)/python -m benchmarks $(ARGS)

browsers: $(VENV)/installed-dev
	$(BIN)/pip install --quiet --editable '.[browsers]'
	xvfb-run --auto-servernum --server-args='-screen 0 1920x1080x24' $(BIN)/pytest tests/web/other_browsers.py

faults: $(VENV)/installed-dev
	$(BIN)/pytest tests/servers --long --timeout 1200 -s
	$(BIN)/pytest -n $(WORKERS) -m long --long

recording: $(VENV)/installed-dev
	$(BIN)/python -m scripts.record_demo
	$(BIN)/python -m scripts.picture_web

clean:
	rm -rf $(VENV)

# uv makes environments without pip, so the target is pip and not the folder.
$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/installed

$(LOWEST)/installed: pyproject.toml $(VENV)/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(LOWEST_PYTHON) $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode --resolution lowest-direct \
		--requirements pyproject.toml --extra test
	$(BIN)/uv pip install --quiet --python $(LOWEST) --no-deps --editable .
	touch $@
