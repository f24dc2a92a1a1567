//! Follows the logs of all of a job's pods, across its restarts. What is missed of a pod that goes too quickly comes
//! from the kept logs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use anyhow::Result;
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::api::ListParams;
use kube::runtime::watcher::{Config, Event};
use kube::{Api, Client, ResourceExt};
use tokio::sync::watch::{self, Receiver, Sender};
use tokio::time::{Instant, sleep_until};
use trainyard_api::jobset::{NAME_LABEL, REPLICATED_JOB_LABEL, UID_LABEL};
use trainyard_api::trainjob::{KeptLogs, KeptPod, TrainJobStatus};
use trainyard_lifecycle::JobSetFacts;

use super::own_jobset;
use super::position::Position;
use super::sources::{self, Source};
use super::stream::{self, ContainerView, Printed, Stream};
use crate::input::connection::call;
use crate::input::job::read_kept_logs;
use crate::input::watch::Watch;
use crate::terminal;

/// After the job's end, the containers that still run get this long to print their last lines.
const LAST_LINES_TIME: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(1);

/// A pod's name and a container's.
type Key = (String, String);

enum Log {
    /// The sender is absent once the pod is gone.
    Open(Option<Sender<ContainerView>>),
    Complete,
    /// A kept log may have more.
    Incomplete(Position),
}

pub struct Follower {
    client: Client,
    job: ObjectMeta,
    rank: Option<i32>,
    status: TrainJobStatus,
    jobset: Option<JobSetFacts>,
    pods: BTreeMap<String, Pod>,
    /// The pods of a list that is still being read.
    listed: BTreeSet<String>,
    logs: BTreeMap<Key, Log>,
    streams: FuturesUnordered<LocalBoxFuture<'static, io::Result<(Stream, Printed)>>>,
    is_closing: Sender<bool>,
    /// The kept logs that need no further look, by their Secret, their time and their pod.
    seen_kept: BTreeSet<(String, Timestamp, String)>,
    /// A request for the JobSet or a kept log has failed, and is made again at this time.
    retry_at: Option<Instant>,
    warnings: BTreeSet<String>,
}

impl Follower {
    pub fn new(client: Client, job: ObjectMeta, rank: Option<i32>) -> Self {
        // Each pod takes a connection.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        Self {
            client,
            job,
            rank,
            status: TrainJobStatus::default(),
            jobset: None,
            pods: BTreeMap::new(),
            listed: BTreeSet::new(),
            logs: BTreeMap::new(),
            streams: FuturesUnordered::new(),
            is_closing: Sender::default(),
            seen_kept: BTreeSet::new(),
            retry_at: None,
            warnings: BTreeSet::new(),
        }
    }

    /// Runs until the sender of the job's status is dropped, and the last lines are printed.
    pub async fn run(mut self, mut statuses: Receiver<TrainJobStatus>) -> Result<()> {
        let selector = format!("{NAME_LABEL}={}", self.job.name.as_deref().unwrap_or_default());
        let mut pods = Watch::new(self.pod_api(), Config::default().labels(&selector), "the job's pods");
        let mut close_at = None;
        statuses.mark_changed();
        while close_at.is_none() || !self.streams.is_empty() {
            tokio::select! {
                biased;
                changed = statuses.changed(), if close_at.is_none() => {
                    self.set_status(statuses.borrow_and_update().clone());
                    if changed.is_err() {
                        Box::pin(self.list_pods(&selector)).await;
                        close_at = Some(Instant::now() + LAST_LINES_TIME);
                    }
                    self.print_kept().await?;
                }
                event = pods.next() => self.apply(event?).await,
                Some(ended) = self.streams.next() => {
                    self.end_stream(ended?);
                    self.print_kept().await?;
                }
                () = until(self.retry_at) => {
                    self.retry_at = None;
                    self.find_jobset().await;
                    self.print_kept().await?;
                }
                () = until(close_at), if !*self.is_closing.borrow() => {
                    self.is_closing.send_replace(true);
                }
            }
        }
        Ok(())
    }

    fn pod_api(&self) -> Api<Pod> {
        Api::default_namespaced(self.client.clone())
    }

    fn set_status(&mut self, status: TrainJobStatus) {
        let has_new_ranks = status.launch != self.status.launch;
        self.status = status;
        if has_new_ranks {
            self.show_all();
        }
    }

    /// The watch of the pods can be behind that of the job.
    async fn list_pods(&mut self, selector: &str) {
        match call(self.pod_api().list(&ListParams::default().labels(selector))).await {
            Ok(list) => {
                for event in
                    [Event::Init].into_iter().chain(list.into_iter().map(Event::InitApply)).chain([Event::InitDone])
                {
                    self.apply(event).await;
                }
            }
            Err(error) => self.warn(&error.context("cannot list the job's pods")),
        }
    }

    async fn apply(&mut self, event: Event<Pod>) {
        match event {
            Event::Init => self.listed.clear(),
            Event::InitApply(pod) | Event::Apply(pod) => {
                let name = pod.name_any();
                self.listed.insert(name.clone());
                self.pods.insert(name.clone(), pod);
                self.find_jobset().await;
                self.show(&name);
            }
            Event::Delete(pod) => self.forget(&pod.name_any()),
            Event::InitDone => {
                let gone: Vec<_> = self.pods.keys().filter(|name| !self.listed.contains(*name)).cloned().collect();
                for name in gone {
                    self.forget(&name);
                }
            }
        }
    }

    async fn find_jobset(&mut self) {
        if self.jobset.is_some() || self.retry_at.is_some() {
            return;
        }
        self.jobset =
            own_jobset(&self.client, &self.job).await.inspect_err(|error| self.try_later(error)).ok().flatten();
        self.show_all();
    }

    fn forget(&mut self, pod: &str) {
        self.pods.remove(pod);
        for (_, log) in self.logs.range_mut((pod.into(), String::new())..).take_while(|((name, _), _)| name == pod) {
            if let Log::Open(sender) = log {
                *sender = None;
            }
        }
    }

    fn show_all(&mut self) {
        for name in self.pods.keys().cloned().collect::<Vec<_>>() {
            self.show(&name);
        }
    }

    /// Tells the pod's streams what it looks like now, and starts one for a container that has begun.
    fn show(&mut self, name: &str) {
        let (Some(jobset), Some(pod)) = (&self.jobset, self.pods.get(name)) else { return };
        // A deleted job of the same name may still have pods.
        if pod.labels().get(UID_LABEL).is_some_and(|uid| Some(uid) != jobset.metadata.uid.as_ref()) {
            return;
        }
        let sources = sources::live(jobset, vec![pod.clone()], &self.status);
        let Some(status) = &pod.status else { return };
        // A worker's SSH server logs each readiness probe, which matters only if the pod fails by itself.
        let has_failed = status.phase.as_deref() == Some("Failed") && pod.metadata.deletion_timestamp.is_none();
        if !has_failed && pod.labels().get(REPLICATED_JOB_LABEL).is_some_and(|job| jobset.is_of_workers(job)) {
            return;
        }
        let is_pod_over = matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"));
        for container in status.init_container_statuses.iter().chain(&status.container_statuses).flatten() {
            let state = container.state.clone().unwrap_or_default();
            let is_shown = sources.first().is_some_and(|source| source.container == container.name);
            let view = ContainerView {
                sources: sources.clone(),
                restarts: container.restart_count,
                is_running: state.running.is_some(),
                has_ended: is_pod_over || !is_shown,
            };
            let key = (name.to_owned(), container.name.clone());
            match self.logs.get(&key) {
                Some(Log::Open(Some(sender))) if is_shown => _ = sender.send_replace(view),
                Some(Log::Open(Some(sender))) => sender.send_modify(|it| (it.is_running, it.has_ended) = (false, true)),
                None if is_shown => {
                    let (sender, view) = watch::channel(view);
                    let (pods, (pod, container)) = (self.pod_api(), key.clone());
                    let (rank, is_closing, position) = (self.rank, self.is_closing.subscribe(), Position::default());
                    let stream = Stream { pods, pod, container, rank, view, is_closing, position };
                    self.streams.push(stream.run().boxed_local());
                    self.logs.insert(key, Log::Open(Some(sender)));
                }
                _ => {}
            }
        }
    }

    fn end_stream(&mut self, (stream, printed): (Stream, Printed)) {
        let is_kept = self.status.kept_logs.iter().flat_map(|kept| &kept.pods).any(|pod| pod.name == stream.pod);
        if let (Printed::Part(error), false) = (&printed, is_kept) {
            terminal::warning(&format!("the last lines of pod {} may be missing: {error:#}", stream.pod));
        }
        let log = if matches!(printed, Printed::All) { Log::Complete } else { Log::Incomplete(stream.position) };
        self.logs.insert((stream.pod, stream.container), log);
    }

    async fn print_kept(&mut self) -> io::Result<()> {
        for kept in self.status.kept_logs.clone().iter().filter(|kept| kept.error.is_none()) {
            for pod in &kept.pods {
                let (key, seen) =
                    ((pod.name.clone(), pod.container.clone()), (kept.secret.clone(), kept.time.0, pod.name.clone()));
                if self.seen_kept.contains(&seen) || matches!(self.logs.get(&key), Some(Log::Open(_) | Log::Complete)) {
                    continue;
                }
                match self.read_kept(kept, &key).await {
                    Ok(Some(text)) => {
                        self.print_rest(kept, pod, &text)?;
                        self.seen_kept.insert(seen);
                    }
                    Ok(None) => {}
                    Err(error) => self.try_later(&error),
                }
            }
        }
        Ok(())
    }

    /// There is nothing to print yet if the pod has its own log, and the watch has not come to it.
    async fn read_kept(&self, kept: &KeptLogs, key @ (pod, _): &Key) -> Result<Option<String>> {
        if !self.logs.contains_key(key) && call(self.pod_api().get_metadata_opt(pod)).await?.is_some() {
            return Ok(None);
        }
        Ok(Some(
            read_kept_logs(&Api::default_namespaced(self.client.clone()), kept).await?.remove(pod).unwrap_or_default(),
        ))
    }

    fn print_rest(&mut self, kept: &KeptLogs, pod: &KeptPod, text: &str) -> io::Result<()> {
        let log =
            self.logs.entry((pod.name.clone(), pod.container.clone())).or_insert(Log::Incomplete(Position::default()));
        let Log::Incomplete(position) = log else { return Ok(()) };
        let source = Source::of_kept(kept, pod);
        let (lines, has_gap) = position.advance_through(text, kept.attempt, kept.time.0);
        if has_gap {
            terminal::warning(&format!(
                "lines of pod {} may be missing here, since only the end of its log was kept",
                pod.name
            ));
        }
        lines.iter().try_for_each(|line| stream::print(&source, &format!("{line}\n"), self.rank))
    }

    fn try_later(&mut self, error: &anyhow::Error) {
        self.warn(error);
        self.retry_at = Some(Instant::now() + RETRY);
    }

    fn warn(&mut self, error: &anyhow::Error) {
        if self.warnings.insert(error.to_string()) {
            terminal::warning(&format!("{error:#}"));
        }
    }
}

async fn until(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
