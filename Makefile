PYTHON ?= python3
CORES ?= 4
BENCHMARKS ?= peer scale features engine env jevspatial summary viewer play bill archive outside commanders
BIN := .venv/bin

.PHONY: paper bench test test-slow test-live test-slurm

paper: .venv/installed
	@$(BIN)/snakemake --cores $(CORES) results/paper-v1/_summary.json --quiet progress host

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 -q

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 -q -m slow

test-live: .live/llama/installed .live/model.gguf .venv/installed-dev
	$(BIN)/pytest -q -s -m live

test-slurm: .venv/installed-dev
	$(BIN)/pytest -q -m slurm tests/slurm

bench: .venv/installed-dev .venv-inspect/installed
	set -e; for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py; done

.venv/installed: pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --editable .
	$(BIN)/python -m compileall -q src  # pip compiles only what it copies
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --editable '.[dev]'
	touch $@

.venv-live/installed: envs/live.txt
	$(PYTHON) -m venv .venv-live
	.venv-live/bin/python -m pip install --quiet --requirement $<
	touch $@

.live/llama/installed:
	@command -v micromamba >/dev/null || \
	  { echo "make test-live installs llama.cpp with micromamba, which is not on PATH." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" \
	  --override-channels --channel conda-forge 'llama.cpp=9222=cpu*'
	touch $@

.live/model.gguf: tests/live/convert.py .venv-live/installed
	mkdir -p $(@D)
	.venv-live/bin/python $< $@.part
	mv $@.part $@

.venv-inspect/installed: envs/inspect.txt
	$(PYTHON) -m venv .venv-inspect
	.venv-inspect/bin/python -m pip install --quiet --requirement $<
	touch $@
