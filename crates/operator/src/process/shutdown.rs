//! The stages of a graceful shutdown. A Service still sends requests to a pod for some seconds after its SIGTERM.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Running,
    /// The leader releases the lease, and the servers close each connection after its next response.
    Draining,
    /// The servers finish the requests that are under way.
    Closing,
}

#[derive(Clone)]
pub struct Shutdown(watch::Receiver<Stage>);

impl Shutdown {
    /// Starts draining at SIGTERM or SIGINT, and closing after `delay` or at a second signal.
    pub fn on_signal(delay: Duration) -> Result<Self> {
        let subscribe = |kind| signal(kind).context("cannot listen for signals");
        let (mut terminate, mut interrupt) = (subscribe(SignalKind::terminate())?, subscribe(SignalKind::interrupt())?);
        let (stage, shutdown) = watch::channel(Stage::Running);
        tokio::spawn(async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            tracing::info!("stopping");
            stage.send_replace(Stage::Draining);
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
                () = tokio::time::sleep(delay) => {}
            }
            stage.send_replace(Stage::Closing);
        });
        Ok(Self(shutdown))
    }

    pub fn has_begun(&self) -> bool {
        *self.0.borrow() > Stage::Running
    }

    pub async fn reach(&self, stage: Stage) {
        // The wait fails only when the sender is gone, which happens after the last stage is set.
        let _ = self.0.clone().wait_for(|now| *now >= stage).await;
    }
}
