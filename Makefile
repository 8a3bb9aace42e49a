VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MIN_RUST := $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
HOST := $(shell rustc -vV | sed -n 's/^host: //p')
NAME := jg-$(VERSION)-$(HOST)
JG := $(if $(findstring windows,$(HOST)),jg.exe,jg)
VENV_BIN := $(if $(findstring windows,$(HOST)),Scripts,bin)
# Zig links against the symbols of glibc 2.17, whichever this machine has.
FOR_OLD_GLIBC := $(if $(findstring linux,$(HOST)),--zig --compatibility manylinux2014)
DIST ?= target/dist
BASE ?= HEAD
SHA256 := $(shell command -v sha256sum >/dev/null && echo sha256sum || echo shasum -a 256)
QUALITY := cargo run --locked --profile profiling --example quality --
JOURNEY := cargo test --locked --test cli journey::

SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.PHONY: $(shell sed -n 's/^\([a-z-]*\):.*/\1/p' Makefile)

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

build: ## Build target/release/jg
	cargo build --locked --release

test: ## Run the tests
	cargo test --locked

lint: ## Check formatting, types and lints in all code
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

soak: ## Run 300 searches against a server that fails a fifth of its requests
	JG_SOAK_SEARCHES=300 cargo test --locked --test cli soak:: -- --nocapture

interop: ## Test against the official MCP and TypeSafe SDKs, and with jq and vim
	python3 -m venv target/interop
	target/interop/bin/pip install --quiet --requirement tests/interop/requirements.txt
	JG_PYTHON="$(CURDIR)/target/interop/bin/python" cargo test --locked --test cli -- --ignored

bench-once: ## Run each benchmark once, untimed
	cargo test --locked --bench micro

bench-check: ## Fail if byte budgets or paging are slower than at BASE
	benches/check.sh "$(BASE)"

compare: build ## Time jg beside ripgrep: QUESTION, TREES, and FLAGS for both
	FLAGS="$(FLAGS)" benches/compare.sh target/release/jg "$(QUESTION)" $(TREES)

compare-reading: build ## Time show and grep beside ripgrep, and outline beside ast-grep: TREE, NAMES, PATHS and FLAGS
	FLAGS="$(FLAGS)" benches/compare-reading.sh target/release/jg "$(TREE)" "$(NAMES)" "$(PATHS)"

score: build ## Score jg on labelled cases: CASES, CORPORA, and ARGS such as --titles
	$(QUALITY) score $(CASES) --corpora "$(CORPORA)" $(ARGS)

fit: ## Refit the ranking's weights: CASES, CORPORA, and ARGS such as --ablate
	$(QUALITY) fit $(CASES) --corpora "$(CORPORA)" --write src/rank/weights.rs $(ARGS)

notices: ## Write the third-party licence texts
	mkdir -p target
	cargo run --locked --quiet --example notices > target/THIRD-PARTY.txt
	mv target/THIRD-PARTY.txt notices/

notices-check: ## Fail if those texts are stale
	cargo run --locked --quiet --example notices | diff notices/THIRD-PARTY.txt -

wheel: ## Build the wheel in DIST
	python3 -m venv target/maturin
	target/maturin/$(VENV_BIN)/pip install --quiet 'maturin>=1.9,<2' $(if $(FOR_OLD_GLIBC),ziglang)
	rm -f "$(DIST)"/*.whl
	. target/maturin/$(VENV_BIN)/activate && maturin build --locked --release $(FOR_OLD_GLIBC) --out "$(DIST)"

dist: wheel ## Also build the release archive, around the wheel's binary, and its checksum
	rm -rf "$(DIST)/$(NAME)"
	mkdir -p "$(DIST)/$(NAME)"/{completions,man,notices}
	python3 -m zipfile --extract "$(DIST)"/*.whl "$(DIST)/unzipped"
	install "$(DIST)"/unzipped/*.data/scripts/$(JG) "$(DIST)/$(NAME)" && rm -r "$(DIST)/unzipped"
	cp -R LICENSE README.md CHANGELOG.md docs skills "$(DIST)/$(NAME)"
	cp notices/THIRD-PARTY.txt "$(DIST)/$(NAME)/notices"
	cd "$(DIST)/$(NAME)" && ./jg man > man/jg.1 && ./jg completions bash > completions/jg.bash \
		&& ./jg completions zsh > completions/_jg && ./jg completions fish > completions/jg.fish \
		&& ./jg completions powershell > completions/jg.ps1
	cd "$(DIST)" && tar -czf $(NAME).tar.gz $(NAME) && $(SHA256) $(NAME).tar.gz > $(NAME).tar.gz.sha256 && rm -r $(NAME)

wheel-journey: ## Install the wheel in DIST outside the checkout, and use it as a new user would
	scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; python3 -m venv "$$scratch"; \
		"$$scratch/$(VENV_BIN)/pip" install --quiet --no-index "$(DIST)"/*.whl; \
		JG_INSTALLED="$$scratch/$(VENV_BIN)/$(JG)" $(JOURNEY)

journey: ## Check the archive in DIST against its checksum, unpack it, and use it as a new user would
	cd "$(DIST)" && $(SHA256) -c $(NAME).tar.gz.sha256
	unpacked=$$(mktemp -d); trap 'rm -rf "$$unpacked"' EXIT; tar -xzf "$(DIST)/$(NAME).tar.gz" -C "$$unpacked"; \
		JG_INSTALLED="$$unpacked/$(NAME)/$(JG)" $(JOURNEY)

# The two installs from source share their dependencies' builds, and each must compile jg from its own source.
install-check: wheel ## Install the wheel, from a git URL and from the packaged crate, and take each on that journey
	$(MAKE) wheel-journey
	cargo package --locked --no-verify
	scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
		tar -xzf target/package/jevgrep-rs-$(VERSION).crate -C "$$scratch"; \
		for source in "--git=file://$(CURDIR)" "--path=$$scratch/jevgrep-rs-$(VERSION)"; do \
			cargo clean --quiet --release --package jevgrep-rs --target-dir target/install-check; \
			cargo install --locked --force "$$source" --root "$$scratch" --target-dir target/install-check jevgrep-rs; \
			JG_INSTALLED="$$scratch/bin/$(JG)" $(JOURNEY); \
		done

platforms-check: ## Type-check the program for Windows and macOS
	.ci/check-platforms

min-rust-check: ## Compile with the oldest Rust that Cargo.toml promises
	$(if $(filter $(MIN_RUST).%,$(shell rustc --version)),cargo,rustup run --install $(MIN_RUST) cargo) check --locked

tag-check: ## Fail unless TAG names this version and the changelog has it
	@test "$(TAG)" = "v$(VERSION)" || { echo "The tag is '$(TAG)', and the version is $(VERSION)."; exit 1; }
	@grep -qx '## $(VERSION)' CHANGELOG.md || { echo "CHANGELOG.md has no section for $(VERSION)."; exit 1; }

publish: tag-check ## Publish the archives and wheels in DIST as the GitHub release for TAG
	cd "$(DIST)" && $(SHA256) -c ./*.sha256
	awk '/^## /{ mine = $$2 == "$(VERSION)"; next } mine' CHANGELOG.md | gh release create "$(TAG)" --verify-tag \
		--title "jg $(VERSION)" --notes-file - $(if $(findstring -,$(VERSION)),--prerelease) "$(DIST)"/*.tar.gz* "$(DIST)"/*.whl

verify-release: tag-check ## Download TAG's archive, compare it with the one built in DIST, and take it on the journey
	gh release download "$(TAG)" --pattern '$(NAME).tar.gz*' --dir target/published --clobber
	cmp "$(DIST)/$(NAME).tar.gz.sha256" target/published/$(NAME).tar.gz.sha256
	$(MAKE) journey DIST=target/published
