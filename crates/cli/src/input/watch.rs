//! Watches that outlast a lost connection.

use std::fmt::Debug;
use std::time::Duration;

use anyhow::{Result, bail};
use futures::StreamExt;
use futures::stream::BoxStream;
use kube::runtime::watcher::{self, Config, Event, watcher};
use kube::{Api, Resource};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep_until};

use super::connection::WATCH_SECONDS;
use crate::terminal;

const PAUSE: Duration = Duration::from_secs(1);
/// An API server that is starting refuses everyone for a moment.
const MAX_REFUSALS: u32 = 10;
/// One failure is routine, as when a watch has expired.
const FAILURES_BEFORE_WARNING: u32 = 2;

pub struct Watch<K> {
    events: BoxStream<'static, watcher::Result<Event<K>>>,
    what: &'static str,
    failures: u32,
    refusals: u32,
    next_try: Instant,
}

impl<K: Resource + Clone + DeserializeOwned + Debug + Send + 'static> Watch<K> {
    /// `what` names the objects in messages.
    pub fn new(api: Api<K>, config: Config, what: &'static str) -> Self {
        let events = watcher(api, config.timeout(WATCH_SECONDS)).boxed();
        Self { events, what, failures: 0, refusals: 0, next_try: Instant::now() }
    }

    /// Fails only if the server keeps refusing the watch. Dropping the future loses no event.
    pub async fn next(&mut self) -> Result<Event<K>> {
        loop {
            sleep_until(self.next_try).await;
            match self.events.next().await {
                // This begins each try at a list, and does not show that the server answers.
                Some(Ok(Event::Init)) => return Ok(Event::Init),
                Some(Ok(event)) => {
                    (self.failures, self.refusals) = (0, 0);
                    return Ok(event);
                }
                Some(Err(error)) => self.record(&error)?,
                None => bail!("the watch of {} has ended", self.what),
            }
        }
    }

    fn record(&mut self, error: &watcher::Error) -> Result<()> {
        // Failures that are far apart are not one outage.
        if self.next_try.elapsed() > Duration::from_secs(WATCH_SECONDS.into()) {
            (self.failures, self.refusals) = (0, 0);
        }
        (self.failures, self.next_try) = (self.failures + 1, Instant::now() + PAUSE);
        if let watcher::Error::InitialListFailed(kube::Error::Api(status))
        | watcher::Error::WatchStartFailed(kube::Error::Api(status))
        | watcher::Error::WatchFailed(kube::Error::Api(status))
        | watcher::Error::WatchError(status) = error
            && matches!(status.code, 401 | 403)
        {
            self.refusals += 1;
            if self.refusals >= MAX_REFUSALS {
                bail!("cannot watch {}: {}", self.what, status.message);
            }
        }
        if self.failures == FAILURES_BEFORE_WARNING {
            terminal::warning(&format!("cannot watch {}, and will keep trying: {error}", self.what));
        }
        Ok(())
    }
}
