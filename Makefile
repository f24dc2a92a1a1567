SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help test lint test-unit generate

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

test: lint test-unit ## Run every check that CI runs

lint: ## Check formatting, and run clippy and shellcheck
	cargo fmt --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/shellcheck" --external-sources .ci/run e2e/cluster/*.sh

test-unit: ## Run the unit and property tests; needs no root and no cluster
	cargo test --locked

generate: ## Write config/crds from the Rust types
	cargo run --locked --quiet --example generate-crds config/crds
