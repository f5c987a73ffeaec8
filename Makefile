PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint format docs picture surface fuzz bench clean

demo: $(INSTALLED)
	$(BIN)/opprof demo

# A small load is mostly planning, which spends a fifth of its time in glibc's malloc.
JEMALLOC := $(wildcard /usr/lib/$(shell uname -m)-linux-gnu/libjemalloc.so.2)

# The many commands that tests start need neither compile their imports nor start BLAS threads.
test: $(INSTALLED)
	LD_PRELOAD=$(JEMALLOC) PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED) build/typing/opprof
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p opprof
	PYTHONPATH=build/typing $(BIN)/lint-imports --no-cache --no-logo
	rm -rf build/sql
	$(BIN)/python -m tests.render --all build/sql
	$(BIN)/python -m tests.lint_sql build/sql

format: $(INSTALLED)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

docs: $(INSTALLED)
	$(BIN)/opprof views --markdown > docs/reference/views.md
	$(BIN)/python -m cogapp -r -P --verbosity=1 docs/reference/*.md

picture: $(INSTALLED)
	$(BIN)/python -m fixtures.picture docs/report.png

surface: $(INSTALLED)
	$(BIN)/python -m tests.surface.listing

fuzz: $(INSTALLED)
	$(BIN)/python -m tests.fuzz.mutate --decodes 50000 --loads 1000 --seed $(or $(SEED),1)

bench: $(INSTALLED)
	$(BIN)/python -m tests.bench.load_and_export $(ARGS)

bench-%: $(INSTALLED)
	$(BIN)/python -m tests.bench.$* $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info opprof-demo

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# mypy and import-linter cannot follow the package-dir mapping, so they read the packages through links.
build/typing/opprof:
	mkdir -p $@
	ln -s ../../../etl ../../../sql ../../../cli $@
