PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check format bench faults screenshots clean

run: .venv/installed
	$(BIN)/ranktop demo

test: .venv/installed-dev
	$(BIN)/pytest -n 2

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.generate_blocking --check
	$(BIN)/python -m scripts.lint_lua

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/python -m scripts.generate_blocking

bench: .venv/installed-dev
	-npm install --silent --prefix benchmarks/redis-rank
	$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/installed-dev
	$(BIN)/pytest tests/servers --long --timeout 1200 -s

screenshots: .venv/installed-dev
	$(BIN)/python -m scripts.screenshots

clean:
	rm -rf .venv

# uv makes environments without pip, so the target is pip and not the folder.
$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
