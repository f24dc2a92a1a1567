//! Prints one container's log until the container has ended or its pod is gone, however often the connection breaks.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures::AsyncBufReadExt;
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::LogParams;
use tokio::sync::watch::Receiver;
use tokio::time::{sleep, timeout};
use trainyard_lifecycle::CrashLog;
use trainyard_operator::CallError;

use super::marks::marked;
use super::position::Position;
use super::sources::Source;
use crate::input::connection::call;
use crate::terminal;

const PAUSE: Duration = Duration::from_secs(1);
/// A log is given up after this many failed reads once its job has ended. Before that, they draw a warning.
const PATIENCE: u32 = 3;

/// What the watch of the pods shows of the container.
#[derive(Clone, PartialEq)]
pub(super) struct ContainerView {
    /// The log's attempts, of which there is at least one.
    pub sources: Vec<Source>,
    pub restarts: i32,
    pub is_running: bool,
    /// True if it will not run again.
    pub has_ended: bool,
}

pub(super) struct Stream {
    pub pods: Api<Pod>,
    pub pod: String,
    pub container: String,
    /// Only this rank's lines are printed.
    pub rank: Option<i32>,
    /// Its sender is dropped when the pod is gone.
    pub view: Receiver<ContainerView>,
    /// It turns true when the next read is to be the last.
    pub is_closing: Receiver<bool>,
    pub position: Position,
}

/// How much of a log was printed.
pub(super) enum Printed {
    All,
    /// The last read came to an end, but the pod went before another could show that there is no more.
    ProbablyAll,
    Part(anyhow::Error),
}

impl Stream {
    /// Fails only if the output cannot be written.
    pub async fn run(mut self) -> io::Result<(Self, Printed)> {
        let (mut restarts, mut failures) = (0, 0);
        let mut printed = Printed::Part(anyhow!("the pod is gone"));
        while self.view.has_changed().is_ok() {
            let view = self.view.borrow_and_update().clone();
            let mut closing = self.is_closing.clone();
            let is_closing = *closing.borrow();
            if view.restarts > restarts {
                match self.read(true, false).await? {
                    // A node removes the earlier runs of a pod that has ended.
                    Err(Broken::AtOnce(error)) if view.has_ended => {
                        terminal::warning(&format!("an earlier run of pod {} may be missing: {error:#}", self.pod));
                    }
                    Err(_) => {}
                    Ok(()) => restarts = view.restarts,
                }
            }
            let follow = view.is_running && !is_closing;
            let result = tokio::select! {
                result = self.read(false, follow) => result?,
                _ = closing.wait_for(|it| *it), if follow => continue,
            };
            match result {
                Ok(()) if view.has_ended || is_closing => return Ok((self, Printed::All)),
                Ok(()) => (failures, printed) = (0, Printed::ProbablyAll),
                Err(Broken::Gone) => break,
                Err(Broken::MidWay(error)) if !is_closing => (failures, printed) = (0, Printed::Part(error)),
                Err(Broken::MidWay(error) | Broken::AtOnce(error)) => {
                    failures += 1;
                    if failures >= PATIENCE && is_closing {
                        return Ok((self, Printed::Part(error)));
                    } else if failures == PATIENCE {
                        terminal::warning(&format!(
                            "cannot read the log of pod {}, and will keep trying: {error:#}",
                            self.pod
                        ));
                    }
                    sleep(PAUSE).await;
                    continue;
                }
            }
            let _ = timeout(PAUSE, self.view.changed()).await;
        }
        Ok((self, printed))
    }

    async fn read(&mut self, previous: bool, follow: bool) -> io::Result<Result<(), Broken>> {
        let (container, since_time) = (Some(self.container.clone()), self.position.rewind());
        let params = LogParams { container, previous, follow, since_time, timestamps: true, ..LogParams::default() };
        let mut stream = match call(self.pods.log_stream(&self.pod, &params)).await {
            Ok(stream) => stream,
            Err(error) if matches!(error.downcast_ref(), Some(CallError::Answer(it)) if it.code == 404) => {
                return Ok(Err(Broken::Gone));
            }
            Err(error) => return Ok(Err(Broken::AtOnce(error))),
        };
        let (mut bytes, mut may_be_cut) = (Vec::new(), since_time.is_some());
        loop {
            bytes.clear();
            match stream.read_until(b'\n', &mut bytes).await {
                Ok(0) => return Ok(Ok(())),
                Ok(_) => {}
                Err(error) => return Ok(Err(Broken::MidWay(error.into()))),
            }
            // The rest of an open line may still come.
            if follow && !bytes.ends_with(b"\n") {
                return Ok(Err(Broken::MidWay(anyhow!("its last line is not complete"))));
            }
            let text = String::from_utf8_lossy(&bytes);
            match text.split_once(' ').map(|(time, line)| (time.parse(), line)) {
                Some((Ok(time), line)) if self.position.advance(time, line) => self.print(line)?,
                Some((Ok(_), _)) => {}
                // A long line is stored in pieces, and the read can begin with a later one, which has no time.
                _ if may_be_cut && CrashLog::is_log(&text) => {}
                // A node writes its own errors into the log.
                _ => return Ok(Err(Broken::AtOnce(anyhow!("{}", text.trim_end())))),
            }
            may_be_cut = false;
        }
    }

    fn print(&self, line: &str) -> io::Result<()> {
        let view = self.view.borrow();
        let source = view.sources.iter().find(|it| Some(it.attempt) == self.position.attempt()).or(view.sources.last());
        source.map_or(Ok(()), |source| print(source, line, self.rank))
    }
}

/// Why a read did not come to the log's end.
enum Broken {
    Gone,
    AtOnce(anyhow::Error),
    /// This also happens to a log that is quiet for long.
    MidWay(anyhow::Error),
}

pub(super) fn print(source: &Source, text: &str, rank: Option<i32>) -> io::Result<()> {
    if rank.is_some_and(|rank| !source.ranks.is_some_and(|ranks| ranks.contains(rank))) {
        return Ok(());
    }
    io::stdout().write_all(marked(source, text, rank).as_bytes())
}
