SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo test prerequisites lint test-unit test-install test-cluster test-peers test-platform test-sweep test-heavy bench cluster-up cluster-down generate capture

NODE := TRAINYARD_CLUSTER=node e2e/cluster
CONTROL_PLANE := TRAINYARD_CLUSTER=control-plane e2e/cluster
# Part of the names of the cluster tests, or of the benchmark's trials, to run.
ONLY ?=
# How often the benchmark repeats each trial.
RUNS ?= 3
# What the benchmark measures. With `debug` it is the build of the tests, which needs no long link but is far slower.
BUILD := release
BENCH.release := cargo bench --package trainyard-e2e
BENCH.debug := cargo test
# Where the sweep runs. On `control-plane` the test stands in for the kubelet.
ON ?= node

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

demo: cluster-up ## Train a two-node PyTorch model on the local cluster
	@$(NODE)/demo.sh

test: prerequisites lint test-unit test-install test-cluster test-peers ## Run every check that CI runs

prerequisites:
	@$(CONTROL_PLANE)/preflight.sh

lint: ## Check formatting, and run clippy, shellcheck, ruff and cargo-deny
	cargo fmt --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	cargo clippy --locked --test cli --test control-plane --test peers --test platform --test pods --test sweep -- --deny warnings
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/shellcheck" --external-sources .ci/run e2e/cluster/*.sh manifests/*.sh
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/ruff" check --no-cache e2e && "$$tools/ruff" format --no-cache --check e2e
	tools=$$(e2e/cluster/install.sh lint) && "$$tools/cargo-deny" --locked check licenses bans sources

test-unit: ## Run the unit and property tests; needs no root and no cluster
	cargo test --locked

test-install: ## Compare the three forms of the manifests, test the alerts, and try cargo install; needs no cluster
	e2e/cluster/install.sh manifests
	e2e/cluster/parity.sh
	e2e/cluster/alerts.sh
	e2e/cluster/installed.sh

test-cluster: prerequisites ## Test against a real control plane and JobSet; starts no pod
	cargo test --locked --test control-plane --no-run
	$(CONTROL_PLANE)/cluster.sh during cargo test --locked --test control-plane -- --test-threads=3 $(ONLY)

test-peers: prerequisites ## The same, with Kueue, Kubeflow Trainer and the PodGroup CRDs
	cargo test --locked --test peers --no-run
	$(CONTROL_PLANE)/cluster.sh during cargo test --locked --test peers -- --test-threads=1 $(ONLY)

test-platform: prerequisites ## The same, with two replicas under seeded faults, with Prometheus, and with Helm; part of test-heavy
	cargo test --locked --test platform --no-run
	$(CONTROL_PLANE)/cluster.sh during cargo test --locked --test platform -- --test-threads=1 $(ONLY)

test-sweep: ## Submit 60 jobs of 4 real busybox pods at once; part of test-heavy
	cargo test --locked --test sweep --no-run
	TRAINYARD_CLUSTER=$(ON) e2e/cluster/cluster.sh during cargo test --locked --test sweep -- --nocapture

test-heavy: ## Train on real pods, in a new local cluster that replaces a running one, and test the command line, the replicas, the gang schedulers and a job of 5,000 pods
	@$(NODE)/preflight.sh
	@$(NODE)/cluster.sh down
	cargo test --locked --test cli -- $(ONLY)
	$(MAKE) test-platform
	cargo test --locked --test pods --test peers --no-run
	$(NODE)/cluster.sh during cargo test --locked --test pods -- --test-threads=1 $(ONLY)
	$(CONTROL_PLANE)/install.sh schedulers
	$(CONTROL_PLANE)/cluster.sh during cargo test --locked --test peers -- --ignored --test-threads=1 $(ONLY)
	$(if $(ONLY),,$(MAKE) bench ONLY=large-job RUNS=1)
	$(if $(ONLY),,$(MAKE) test-sweep)

bench: prerequisites ## Measure Trainyard and Kubeflow Trainer side by side, on fresh control planes; starts no pod
	$(if $(BENCH.$(BUILD)),,$(error BUILD must be release or debug))
	TRAINYARD_BUILD=$(BUILD) $(BENCH.$(BUILD)) --locked --bench operators -- run $(RUNS) '$(ONLY)'

capture: ## Run the cluster tests, and save their objects for the tests of `trainyard why`
	TRAINYARD_CAPTURE=1 $(MAKE) test-cluster test-peers

cluster-up: ## Start the local cluster, or update the operator in it
	@$(NODE)/cluster.sh up

cluster-down: ## Stop the local cluster
	@$(NODE)/cluster.sh down
	@$(CONTROL_PLANE)/cluster.sh down

generate: ## Write config/crds and docs/troubleshooting.md from the Rust types, and the chart and the single file from config
	cargo run --locked --quiet --example generate-crds config/crds
	cargo run --locked --quiet --example print-troubleshooting >docs/troubleshooting.md
	manifests/generate.sh
