//! What running pods print and report, and what the operator remembers of it, for the tests of hangs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{from_value, json};
use trainyard_api::reason::Reason;
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::{State, TrainerStatus};
use trainyard_lifecycle::observed::LostNode;
use trainyard_lifecycle::{Evidence, LogActivityByPod, LogTail, ProbeReport, SupervisorReport, log_tails_to_read};

use crate::scene::{Scene, at};

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const WELL: (State, Option<Reason>) = (State::Running, None);

pub fn stalled(reason: Reason) -> (State, Option<Reason>) {
    (State::Stalled, Some(reason))
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub settings: Settings,
    /// By pod. Those in the future have not been printed yet.
    pub lines: BTreeMap<String, Vec<(i64, String)>>,
    pub unreadable: BTreeSet<String>,
    pub log_activity: LogActivityByPod,
    pub reads: usize,
    /// How many batches one reconcile may read; all by default.
    pub batches: Option<usize>,
    pub lost_nodes: Vec<Arc<LostNode>>,
    pub report: Option<(i32, i64)>,
    pub receives_reports_since: Option<i64>,
    /// The probes' latest reports, by the UID of their pod.
    pub probe_reports: HashMap<String, Arc<ProbeReport>>,
    pub supervisors: HashMap<String, SupervisorReport>,
}

impl Output {
    pub fn add_to(&self, evidence: &mut Evidence) {
        evidence.settings = self.settings.clone();
        (evidence.reads_logs, evidence.log_activity) = (true, self.log_activity.clone());
        evidence.lost_nodes.clone_from(&self.lost_nodes);
        let report = |percentage| TrainerStatus { progress_percentage: Some(percentage), ..TrainerStatus::default() };
        evidence.report = self.report.map(|(percentage, time)| (Some(report(percentage)), at(time).0));
        evidence.receives_reports_since = self.receives_reports_since.map(|time| at(time).0);
        evidence.receives_probes_since = evidence.receives_reports_since;
        evidence.probe_reports.clone_from(&self.probe_reports);
    }

    fn tail(&self, pod: &str, entries: Option<i64>, now: i64) -> Option<LogTail> {
        let printed: Vec<_> = self.lines.get(pod).into_iter().flatten().filter(|(time, _)| *time <= now).collect();
        let entries = entries.map_or(LogTail::LINES.into(), |count| count.try_into().unwrap());
        let last = &printed[printed.len().saturating_sub(entries)..];
        let text = last.iter().map(|(time, text)| [&at(*time).0.to_string(), " ", text, "\n"].concat()).collect();
        (!self.unreadable.contains(pod)).then_some(LogTail { text, last: String::new() })
    }
}

impl Scene {
    /// A job whose pods are sent to a coordinator, and have run since its start.
    pub fn with_coordinator(pods: i32) -> Self {
        let mut scene = Self::training(pods);
        let env = json!([{"name": "PET_MASTER_ADDR", "value": "demo-node-0-0.demo"}, {"name": "PET_MASTER_PORT", "value": "29500"}]);
        scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.containers =
            from_value(json!([{"name": "node", "env": env}])).unwrap();
        scene.cluster().output = Some(Output::default());
        scene
    }

    pub fn output(&mut self) -> &mut Output {
        self.cluster().output.as_mut().unwrap()
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.output().settings.set(name, value).unwrap();
    }

    pub fn print(&mut self, pod: usize, times: impl IntoIterator<Item = i64>, text: &str) {
        let lines = self.output().lines.entry(format!("p{pod}")).or_default();
        lines.extend(times.into_iter().flat_map(|time| text.lines().map(move |line| (time, line.to_owned()))));
    }

    /// A line each minute between these times.
    pub fn print_steps(&mut self, pod: usize, from: i64, to: i64) {
        self.print(pod, (from..=to).step_by(60), "loss 0.1");
    }

    pub fn read_what_is_due(&mut self) {
        let Some(output) = self.cluster.as_ref().and_then(|it| it.output.as_ref()) else { return };
        let (batches, mut evidence, now) = (output.batches, self.evidence_without_logs().unwrap(), self.now);
        for _ in 0..batches.unwrap_or(200) {
            let checks = self.observe(|observed| log_tails_to_read(observed, &evidence, at(now).0));
            assert!(checks.len() <= 16);
            if checks.is_empty() {
                return;
            }
            for check in checks {
                let output = self.output();
                output.reads += 1;
                let tail = output.tail(&check.pod, check.entries, now);
                check.record(tail.as_ref(), at(now).0, &mut output.log_activity);
            }
            evidence.log_activity.clone_from(&self.output().log_activity);
        }
        assert!(batches.is_some(), "the reads never end");
    }

    /// Looks only when a decision asks for it, as the operator does while no object changes. Returns each change of
    /// the verdict, with its time in minutes.
    pub fn run_until(&mut self, end: i64) -> Vec<(i64, (State, Option<Reason>))> {
        let (mut changes, mut last) = (Vec::new(), self.verdict());
        while let Some(next) = self.decide().requeue_at.map(|time| time.as_second() - at(0).0.as_second()) {
            assert!(next > self.now);
            if next > end {
                break;
            }
            if std::mem::replace(&mut last, self.verdict_at(next)) != last {
                changes.push((next / MINUTE, last));
            }
        }
        self.now = end;
        changes
    }
}
