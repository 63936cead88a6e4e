# Every target sets up what it needs in a venv of its own. Python 3.11 or newer and make are assumed.
PYTHON ?= python3
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA. For a GPU: make TORCH_INDEX=https://pypi.org/simple
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
INSTALL := pip install --quiet --constraint constraints.txt
CHAMPIONS := $(basename $(notdir $(wildcard configs/champions/*.yaml)))

.PHONY: demo test lint test-slow test-lowest test-examples gpu generated champions ladder benchmarks
.PRECIOUS: %/torch

demo: .venv/train
	$(BIN)/golf train configs/knock4.yaml --out runs/demo --resume
	$(BIN)/golf eval runs/demo
	$(BIN)/golf export runs/demo --out runs/demo.onnx --overwrite

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-slow: .venv/dev
	$(BIN)/pytest -m slow --ignore tests/examples

# Runs the tests with each dependency at its lower bound in pyproject.toml. uv takes torch's CPU build.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet uv
	.venv-lowest/bin/uv pip compile --quiet --python .venv-lowest --resolution lowest-direct --no-deps \
		--extra all --output-file .venv-lowest/bounds.txt pyproject.toml
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --torch-backend cpu \
		--constraint .venv-lowest/bounds.txt --editable '.[dev]'
	.venv-lowest/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# RLlib pins an older Gymnasium, so this also runs the Gymnasium and SB3 tests against that one.
test-examples: .venv-examples/torch
	.venv-examples/bin/$(INSTALL) --editable '.[train,openspiel]' --requirement examples/requirements.txt pytest hypothesis
	.venv-examples/bin/pytest -m 'slow or not slow' tests/examples tests/env/test_gymnasium.py \
		tests/env/test_vector.py tests/training/test_sb3_vec_env.py

# Needs an NVIDIA GPU, and torch for it: make gpu TORCH_INDEX=https://pypi.org/simple
gpu: .venv/dev
	$(BIN)/$(INSTALL) --requirement benchmarks/requirements.txt 'jax[cuda13]'
	$(BIN)/pytest -m gpu
	$(BIN)/python benchmarks/gpu_batch.py
	$(BIN)/python benchmarks/gpu_training.py --cpu-run runs/gpu-baseline

generated: .venv/dev
	$(BIN)/python schemas/generate.py
	$(BIN)/python tests/rulebook/playthrough.py

# Each takes one core, so add --jobs. cabo trains most at two players, but its file has the usual three.
SEATS_cabo := --rules cabo
SHIPPED = agents/golf_agents/champions/$*
PACK = from golf_agents.bots.generalist import pack; pack('$(SHIPPED).onnx', '$(SHIPPED).npz')
champions: $(CHAMPIONS:%=champion-%)
champion-%: STAGES = $(wildcard configs/champions/starts/$*.yaml) $(sort $(wildcard configs/champions/starts/$*.?.yaml))
champion-%: .venv/train
	for config in $(basename $(STAGES)) configs/champions/$*; do \
		run=runs/$${config#configs/}; \
		$(BIN)/golf train $$config.yaml --out $$run --resume $${before:+--set start_from=$$before} || exit; \
		before=$$run; \
	done
	$(BIN)/golf export runs/champions/$* --out $(SHIPPED).onnx --overwrite $(SEATS_$*)
	$(if $(filter generalist,$*),$(BIN)/python -c "$(PACK)" && rm $(SHIPPED).onnx)

ladder: .venv/dev
	$(BIN)/python benchmarks/ladder/run.py

# Needs Node.js too.
benchmarks: .venv/dev
	$(BIN)/$(INSTALL) --requirement benchmarks/requirements.txt
	npm ci --silent --prefix js
	$(BIN)/python benchmarks/run_all.py

# A wheel that pip already has at hand is taken first, then the CPU index, then whatever PyPI has.
%/torch: constraints.txt
	$(PYTHON) -m venv $*
	$*/bin/$(INSTALL) --no-deps --no-index torch 2>/dev/null \
		|| $*/bin/$(INSTALL) --no-deps --index-url $(TORCH_INDEX) torch \
		|| $*/bin/$(INSTALL) torch
	touch $@

.venv/train .venv/dev: .venv/%: .venv/torch pyproject.toml
	$(BIN)/$(INSTALL) --editable '.[$*]'
	touch $@
