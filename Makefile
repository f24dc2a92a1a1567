SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo test prerequisites lint test-unit test-probe test-install test-demo test-suites test-pods test-cluster test-peers test-platform test-sweep test-schedulers bench cluster-up cluster-down generate capture

CLUSTER := e2e/cluster/cluster.sh
export TRAINYARD_STARTED := $(shell date +%s)
# Each suite of cluster tests, with its threads. Most of them wait: e2e/src/turns.rs says how many tests run at once.
SUITES := pods:48 control-plane:24 peers:1 platform:1
# Part of the names of the cluster tests, or of the benchmark's trials, to run.
ONLY ?=
# How often the benchmark repeats each trial.
RUNS ?= 3
# What the benchmark measures. With `debug` it is the build of the tests, which needs no long link but is far slower.
BUILD := release
BENCH.release := cargo bench --package trainyard-e2e
BENCH.debug := cargo test

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

demo: ## Train a two-node PyTorch model on the local cluster
	@$(CLUSTER) up demo
	@e2e/cluster/demo.sh

test: prerequisites lint test-demo ## Run every check that CI runs
	cargo test --locked --no-run
	@TRAINYARD_MEANWHILE='test-unit test-probe test-install' e2e/cluster/suites.sh '$(SUITES)'

prerequisites:
	@e2e/cluster/preflight.sh

lint: ## Check formatting, and run clippy, shellcheck, ruff, mypy and cargo-deny
	cargo fmt --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	cargo clippy --locked --test control-plane --test peers --test platform --test pods --test sweep -- --deny warnings
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/shellcheck" --external-sources .ci/run e2e/cluster/*.sh manifests/*.sh probe/tests/*.sh crates/plan/src/*/*.sh
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/ruff" check --no-cache e2e examples probe && "$$tools/ruff" format --no-cache --check e2e examples probe
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/mypy" --strict --cache-dir=/dev/null probe/*.py
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/mypy" --strict --cache-dir=/dev/null --ignore-missing-imports examples/spirals
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/cargo-deny" --locked check licenses bans sources

test-unit: ## Run the unit and property tests, and the command line's; needs no root and no cluster
	cargo test --locked

test-probe: ## Test the probe in each version of Python; needs no root and no cluster
	probe/tests/run.sh

test-install: ## Compare the three forms of the manifests, test the alerts, and try cargo install; needs no cluster
	e2e/cluster/install.sh manifests
	e2e/cluster/parity.sh
	e2e/cluster/alerts.sh
	e2e/cluster/installed.sh

test-demo: ## Run the demo on a new cluster, and stop that
	@$(CLUSTER) down
	trap '$(CLUSTER) down' EXIT; $(MAKE) --no-print-directory demo

test-suites: ## Run the next four on one new cluster, which replaces a running one
	@e2e/cluster/suites.sh '$(SUITES)' $(ONLY)

test-pods: ## Test jobs on real pods
	@e2e/cluster/suites.sh $(filter pods:%,$(SUITES)) $(ONLY)

test-cluster: ## Test what needs no running pod: the schema, admission, ownership and outages
	@e2e/cluster/suites.sh $(filter control-plane:%,$(SUITES)) $(ONLY)

test-peers: ## Test with Kueue, Kubeflow Trainer and the PodGroup CRDs
	@e2e/cluster/suites.sh $(filter peers:%,$(SUITES)) $(ONLY)

test-platform: ## Test failover, the upgrade from the last release, the metrics and Helm
	@e2e/cluster/suites.sh $(filter platform:%,$(SUITES)) $(ONLY)

test-sweep: ## Run 60 jobs of 4 busybox pods at once, and a search of as many; not part of test
	@e2e/cluster/suites.sh sweep:1 --nocapture $(ONLY)

test-schedulers: ## Test with the real gang schedulers; not part of test
	@e2e/cluster/install.sh schedulers
	@e2e/cluster/suites.sh peers:1 --ignored $(ONLY)

bench: prerequisites ## Measure Trainyard, and Kubeflow Trainer beside it, on fresh clusters
	$(if $(BENCH.$(BUILD)),,$(error BUILD must be release or debug))
	TRAINYARD_BUILD=$(BUILD) $(BENCH.$(BUILD)) --locked --bench operators -- run $(RUNS) '$(ONLY)'

capture: ## Run the cluster tests, and save their objects for the tests of `trainyard why`
	TRAINYARD_CAPTURE=1 $(MAKE) test-suites SUITES='$(filter-out platform:%,$(SUITES))'

cluster-up: ## Start the local cluster, or update the operator in it
	@$(CLUSTER) up

cluster-down: ## Stop the local cluster
	@$(CLUSTER) down

generate: ## Write config/crds and docs/troubleshooting.md from the Rust types, and the chart and the single file from config
	cargo run --locked --quiet --example generate-crds config/crds
	cargo run --locked --quiet --example print-troubleshooting >docs/troubleshooting.md
	manifests/generate.sh
