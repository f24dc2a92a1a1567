//! Follows a job or a search to its end, for `submit`, `wait` and `logs --follow`.

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::Result;
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::watcher::{Config, Event};
use serde::Deserialize;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::watch;
use trainyard_api::folder;
use trainyard_api::optimization::OptimizationJob;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use super::why;
use crate::input::job::{Job, JobKind};
use crate::input::watch::Watch;
use crate::pod_logs::follower::Follower;
use crate::terminal;

/// What to print besides the job's states.
#[derive(Clone, Copy)]
pub enum Output {
    StatesOnly,
    Logs { rank: Option<i32> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Complete,
    /// It has failed, or was deleted before its end.
    Failed,
    /// The user has stopped following it, and it goes on.
    Detached,
}

impl Outcome {
    pub fn exit_code(self) -> ExitCode {
        ExitCode::from(match self {
            Self::Complete => 0,
            Self::Failed => 1,
            // A shell gives this code to a program that Ctrl-C has ended.
            Self::Detached => 130,
        })
    }
}

/// Ctrl-C and SIGTERM. While this exists, they do not end the process.
pub struct Interrupt([Signal; 2]);

impl Interrupt {
    pub fn new() -> Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn wait(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

pub async fn until_end(job: Job, output: Output, interrupt: &mut Interrupt) -> Result<Outcome> {
    let follow = async {
        if job.kind == JobKind::Search {
            Box::pin(follow_search(job)).await
        } else {
            Box::pin(follow_job(job, output)).await
        }
    };
    tokio::select! {
        outcome = follow => outcome.or_else(|error| if terminal::is_closed_pipe(&error) { Ok(Outcome::Detached) } else { Err(error) }),
        () = interrupt.wait() => Ok(Outcome::Detached),
    }
}

/// Passes each version of the job to `has_ended`, and returns the first for which that is true. There is none if the
/// job is deleted before.
async fn watch_until(job: &Job, mut has_ended: impl FnMut(&DynamicObject) -> bool) -> Result<Option<DynamicObject>> {
    let by_name = Config::default().fields(&format!("metadata.name={}", job.object.name_any()));
    let mut watch = Watch::new(job.kind.api(&job.client), by_name, "the job");
    let (mut next, mut exists) = (Some(job.object.clone()), true);
    loop {
        if let Some(object) = next.take().filter(&mut has_ended) {
            return Ok(Some(object));
        }
        match watch.next().await? {
            Event::Init => exists = false,
            Event::InitApply(object) | Event::Apply(object) if object.uid() == job.object.uid() => {
                (next, exists) = (Some(object), true);
            }
            Event::InitDone if exists => {}
            Event::Delete(object) => return Ok(Some(object).filter(has_ended)),
            _ => return Ok(None),
        }
    }
}

fn status_of(job: &DynamicObject) -> TrainJobStatus {
    TrainJobStatus::deserialize(&job.data["status"]).unwrap_or_default()
}

async fn follow_job(job: Job, output: Output) -> Result<Outcome> {
    let (name, (sender, statuses)) = (job.object.name_any(), watch::channel(status_of(&job.object)));
    let mut shown = None;
    let states = watch_until(&job, move |object| {
        let status = status_of(object);
        let reason = status.diagnosis.as_ref().map(|diagnosis| diagnosis.reason);
        let is_outdated = reason == Some(Reason::WaitingForFolder) && !folder::is_being_sent(&object.metadata);
        let (is_finished, news) = (status.is_finished(), Some((status.state, reason, status.restarts.unwrap_or(0))));
        if !is_finished && !is_outdated && shown != news {
            shown = news;
            describe(&object.name_any(), &status).inspect(|text| terminal::print(text));
        }
        sender.send_replace(status);
        is_finished
    });
    let logs = async {
        let Output::Logs { rank } = output else { return Ok(()) };
        Box::pin(Follower::new(job.client.clone(), job.object.metadata.clone(), rank).run(statuses)).await
    };
    let (Some(ended), ()) = tokio::try_join!(states, logs)? else { return Ok(deleted(&name)) };
    if status_of(&ended).is(ConditionType::Complete) {
        terminal::print(&format!("{name} is Complete"));
        return Ok(Outcome::Complete);
    }
    terminal::write_errors(&why::failure(job.client, ended).await?);
    Ok(Outcome::Failed)
}

fn deleted(name: &str) -> Outcome {
    terminal::print(&format!("{name} was deleted before it was seen to end"));
    Outcome::Failed
}

fn describe(name: &str, status: &TrainJobStatus) -> Option<String> {
    let state = status.state?;
    let restarts = status.restarts.filter(|count| *count > 0).map(|count| format!(" (restarts: {count})"));
    let cause = status.diagnosis.as_ref().map(|it| format!("; {}: {}", it.reason, it.message));
    // In these states the job does not go on until someone acts.
    let fix = status.diagnosis.as_ref().filter(|_| matches!(state, State::Misconfigured | State::Stalled));
    let fix = fix.map(|diagnosis| format!("\n  fix: {}", diagnosis.hint));
    Some(format!("{name} is {state}{}", [restarts, cause, fix].into_iter().flatten().collect::<String>()))
}

async fn follow_search(job: Job) -> Result<Outcome> {
    let mut shown = HashMap::new();
    let ended = watch_until(&job, |object| {
        let Ok(search) = object.clone().try_parse::<OptimizationJob>() else { return true };
        let status = search.status.clone().unwrap_or_default();
        for (index, trial) in status.trials.iter().enumerate() {
            let news = (trial.state, trial.reason.clone());
            if shown.insert(index, news.clone()).unwrap_or_default() != news {
                terminal::print(&why::trial_news(&search, index, trial));
            }
        }
        status.outcome().is_some()
    });
    let Some(ended) = ended.await? else { return Ok(deleted(&job.object.name_any())) };
    let summary = why::SearchSummary::of(ended)?;
    terminal::output(&terminal::printable(&summary.to_text()))?;
    Ok(if summary.state == Some(State::Complete) { Outcome::Complete } else { Outcome::Failed })
}
