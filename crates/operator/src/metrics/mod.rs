//! The operator's Prometheus metrics. Each label value is a node's name or comes from a fixed list, and none from a user.

mod labels;

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use strum::IntoEnumIterator;
use trainyard_lifecycle::AcceleratorTime;

pub use self::labels::{Hook, Outcome, ReviewResult, ServerKind};

type Labels<const N: usize> = [(&'static str, &'static str); N];
type Latencies<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

pub struct Metrics {
    pub registry: Registry,
    pub leader: Gauge,
    pub elections_won: Counter,
    reconciles: Family<Labels<1>, Counter>,
    reconcile_time: Histogram,
    review_time: Latencies<2>,
    calls: Family<[(&'static str, String); 3], Counter>,
    call_time: Latencies<1>,
    pub jobs: Family<[(&'static str, String); 2], Gauge>,
    pub time_to_running: Histogram,
    pub stalled_accelerators: Gauge,
    pub stalled_accelerator_seconds: Counter<f64, AtomicU64>,
    held_accelerator_seconds: Counter<f64, AtomicU64>,
    starting_accelerator_seconds: Counter<f64, AtomicU64>,
    lost_accelerator_seconds: Family<[(&'static str, String); 1], Counter<f64, AtomicU64>>,
    /// This has one series, or none while there is nothing to measure.
    pub goodput: Family<Vec<(String, String)>, Gauge<f64, AtomicU64>>,
    pub suspect_nodes: Family<[(&'static str, String); 1], Gauge>,
    pub certificate_errors: Counter,
    dropped_connections: Family<Labels<1>, Counter>,
}

/// The buckets range from 1 ms to 16 s.
fn latency() -> Histogram {
    Histogram::new(exponential_buckets(0.001, 2.0, 15))
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("trainyard");
        let to = &mut registry;
        let build = add(to, "build_info", "The operator's version", Family::<Labels<1>, Gauge>::default());
        build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        let metrics = Self {
            leader: add(to, "leader", "Whether this replica leads and reconciles", Gauge::default()),
            elections_won: add(to, "leader_terms", "Times that this replica became the leader", Counter::default()),
            reconciles: add(to, "reconciles", "Reconciles of a job", Family::default()),
            reconcile_time: add(to, "reconcile_duration_seconds", "The time that a reconcile took", latency()),
            review_time: add(
                to,
                "webhook_duration_seconds",
                "The time that an admission review took",
                Latencies::new_with_constructor(latency),
            ),
            calls: add(to, "api_requests", "Requests to the API server, with each retry", Family::default()),
            call_time: add(
                to,
                "api_request_duration_seconds",
                "The time until the API server responded",
                Latencies::new_with_constructor(latency),
            ),
            jobs: add(to, "jobs", "TrainJobs, as the leader sees them", Family::default()),
            time_to_running: add(
                to,
                "time_to_running_seconds",
                "From a job's start or resume until its training pods all run",
                Histogram::new(exponential_buckets(1.0, 2.0, 15)),
            ),
            stalled_accelerators: add(to, "stalled_accelerators", "Devices that stalled jobs hold", Gauge::default()),
            stalled_accelerator_seconds: add(
                to,
                "stalled_accelerator_seconds",
                "Device time that stalled jobs held",
                Counter::default(),
            ),
            held_accelerator_seconds: add(
                to,
                "held_accelerator_seconds",
                "Device time of jobs outside the queue",
                Counter::default(),
            ),
            starting_accelerator_seconds: add(
                to,
                "starting_accelerator_seconds",
                "Device time that went into starting jobs",
                Counter::default(),
            ),
            lost_accelerator_seconds: add(
                to,
                "lost_accelerator_seconds",
                "Device time lost to stalls and restarts",
                Family::default(),
            ),
            goodput: add(to, "goodput_ratio", "The share of training in the unfinished jobs' time", Family::default()),
            suspect_nodes: add(
                to,
                "suspect_node_namespaces",
                "Namespaces whose jobs had a fault on the node within a day",
                Family::default(),
            ),
            certificate_errors: add(
                to,
                "certificate_errors",
                "Failures to issue, load or publish the certificate",
                Counter::default(),
            ),
            dropped_connections: add(to, "connections_dropped", "Connections closed to make room", Family::default()),
            registry,
        };
        metrics.start_at_zero();
        metrics
    }
}

impl Metrics {
    /// Creates each known series, because Prometheus sees no increase in the first sample of a series.
    fn start_at_zero(&self) {
        for result in Outcome::iter() {
            self.reconciles.get_or_create_owned(&[("result", result.into())]);
        }
        for (hook, result) in Hook::iter().flat_map(|hook| ReviewResult::iter().map(move |result| (hook, result))) {
            self.review_time.get_or_create_owned(&[("webhook", hook.into()), ("result", result.into())]);
        }
        for server in ServerKind::iter() {
            self.dropped_connections.get_or_create_owned(&[("server", server.into())]);
        }
    }

    pub fn reconciled(&self, result: Outcome, time: Duration) {
        self.reconciles.get_or_create(&[("result", result.into())]).inc();
        self.reconcile_time.observe(time.as_secs_f64());
    }

    pub fn reviewed(&self, hook: Hook, result: ReviewResult, time: Duration) {
        self.review_time
            .get_or_create(&[("webhook", hook.into()), ("result", result.into())])
            .observe(time.as_secs_f64());
    }

    pub fn called(&self, verb: &'static str, resource: String, code: Option<u16>, time: Duration) {
        let code = code.map_or_else(|| "none".into(), |code| code.to_string());
        self.calls.get_or_create(&[("verb", verb.into()), ("resource", resource), ("code", code)]).inc();
        self.call_time.get_or_create(&[("verb", verb)]).observe(time.as_secs_f64());
    }

    pub fn spent(&self, time: AcceleratorTime) {
        self.held_accelerator_seconds.inc_by(time.held);
        self.starting_accelerator_seconds.inc_by(time.starting);
        if time.lost > 0.0 {
            self.lost_accelerator_seconds.get_or_create(&[("reason", time.reason)]).inc_by(time.lost);
        }
    }

    pub fn dropped_connection(&self, server: ServerKind) {
        self.dropped_connections.get_or_create(&[("server", server.into())]).inc();
    }
}
