PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints-dev.txt
# PyPI's torch brings CUDA 13, and numba-cuda must match. It has no macOS build.
CUDA_EXTRA := $(if $(filter Linux,$(shell uname)),cuda13,transformers)

.PHONY: demo test lint bench

demo: .venv/.package
	$(BIN)/python docs/demo.py

test: lint .venv/.parser
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

.venv/.package: setup.cfg constraints-dev.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.dev: .venv/.package
	$(PIP) --editable ".[dev,transformers,parquet,plots,evaluation,dask,$(CUDA_EXTRA)]"
	touch $@

# en_core_web_sm is not on PyPI. It comes from conda-forge if micromamba is here, or else from
# spaCy's releases.
.venv/.parser: .venv/.dev
	if command -v micromamba >/dev/null; then \
		rm -rf .venv/parser && \
		micromamba create --quiet --yes --no-deps --prefix "$(CURDIR)/.venv/parser" \
			--channel conda-forge spacy-model-en_core_web_sm=3.8.0 && \
		cp -R $$(find .venv/parser -name 'en_core_web_sm*' -type d -prune) .venv/lib/python*/site-packages/; \
	else \
		$(BIN)/python -m spacy download en_core_web_sm; \
	fi
	touch $@
