PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test check

demo: $(INSTALLED)
	$(BIN)/sceneseek demo $(if $(SCENES),--scenes "$(SCENES)")

test: $(INSTALLED)
	$(BIN)/pytest

# mypy must see the repository root under the package's name.
check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typed && ln -sfn "$(CURDIR)" .venv/typed/sceneseek
	cd .venv/typed && ../bin/mypy --config-file "$(CURDIR)/pyproject.toml" -p sceneseek
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
