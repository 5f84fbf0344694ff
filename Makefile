PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test wheel

demo: .venv/.base
	$(BIN)/aftertaste demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -rs

# The wheel alone, outside the checkout, where no extra can hide a missing file or dependency.
# OFFLINE is a command that runs another without a network, such as "unshare -rn".
wheel:
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && cd "$$scratch" \
	&& $(PYTHON) -m venv env \
	&& env/bin/pip wheel --quiet --no-deps "$(CURDIR)" \
	&& env/bin/pip install --quiet aftertaste-*.whl \
	&& $(OFFLINE) env/bin/aftertaste demo \
	&& du -sh aftertaste-*.whl env

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@
