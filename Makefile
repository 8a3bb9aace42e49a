VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MIN_RUST := $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
NAME := jg-$(VERSION)-$(shell rustc -vV | sed -n 's/^host: //p')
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

interop: ## Test against the official MCP and TypeSafe SDKs
	python3 -m venv target/interop
	target/interop/bin/pip install --quiet --requirement tests/interop/requirements.txt
	JG_PYTHON="$(CURDIR)/target/interop/bin/python" cargo test --locked --test cli interop:: -- --ignored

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

dist: build ## Build the release archive and its checksum in DIST
	rm -rf "$(DIST)/$(NAME)"
	mkdir -p "$(DIST)/$(NAME)"/{completions,man,notices}
	cp -R target/release/jg LICENSE README.md CHANGELOG.md docs skills "$(DIST)/$(NAME)"
	cp notices/THIRD-PARTY.txt "$(DIST)/$(NAME)/notices"
	cd "$(DIST)/$(NAME)" && ./jg man > man/jg.1 && ./jg completions bash > completions/jg.bash \
		&& ./jg completions zsh > completions/_jg && ./jg completions fish > completions/jg.fish
	cd "$(DIST)" && tar -czf $(NAME).tar.gz $(NAME) && $(SHA256) $(NAME).tar.gz > $(NAME).tar.gz.sha256 && rm -r $(NAME)

journey: ## Check the archive in DIST against its checksum, unpack it, and use it as a new user would
	cd "$(DIST)" && $(SHA256) -c $(NAME).tar.gz.sha256
	unpacked=$$(mktemp -d); trap 'rm -rf "$$unpacked"' EXIT; tar -xzf "$(DIST)/$(NAME).tar.gz" -C "$$unpacked"; \
		JG_INSTALLED="$$unpacked/$(NAME)/jg" $(JOURNEY)

# The two installs share their dependencies' builds, and each must compile jg from its own source.
install-check: ## Install from a git URL and from the packaged crate, and take each on that journey
	cargo package --locked --no-verify
	scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
		tar -xzf target/package/jevgrep-rs-$(VERSION).crate -C "$$scratch"; \
		for source in "--git=file://$(CURDIR)" "--path=$$scratch/jevgrep-rs-$(VERSION)"; do \
			cargo clean --quiet --release --package jevgrep-rs --target-dir target/install-check; \
			cargo install --locked --force "$$source" --root "$$scratch" --target-dir target/install-check jevgrep-rs; \
			JG_INSTALLED="$$scratch/bin/jg" $(JOURNEY); \
		done

min-rust-check: ## Compile with the oldest Rust that Cargo.toml promises
	$(if $(filter $(MIN_RUST).%,$(shell rustc --version)),cargo,rustup run --install $(MIN_RUST) cargo) check --locked

tag-check: ## Fail unless TAG names this version and the changelog has it
	@test "$(TAG)" = "v$(VERSION)" || { echo "The tag is '$(TAG)', and the version is $(VERSION)."; exit 1; }
	@grep -qx '## $(VERSION)' CHANGELOG.md || { echo "CHANGELOG.md has no section for $(VERSION)."; exit 1; }

publish: tag-check ## Publish the archives in DIST as the GitHub release for TAG
	cd "$(DIST)" && $(SHA256) -c ./*.sha256
	awk '/^## /{ mine = $$2 == "$(VERSION)"; next } mine' CHANGELOG.md | gh release create "$(TAG)" --verify-tag \
		--title "jg $(VERSION)" --notes-file - $(if $(findstring -,$(VERSION)),--prerelease) "$(DIST)"/*.tar.gz*

verify-release: tag-check ## Download TAG's archive, compare it with the one built in DIST, and take it on the journey
	gh release download "$(TAG)" --pattern '$(NAME).tar.gz*' --dir target/published --clobber
	cmp "$(DIST)/$(NAME).tar.gz.sha256" target/published/$(NAME).tar.gz.sha256
	$(MAKE) journey DIST=target/published
