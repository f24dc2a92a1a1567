//! Arithmetic on times, and the delays that also occur in a healthy job.

use k8s_openapi::jiff::{SignedDuration, Timestamp};

/// Controllers get past a passing refusal or lack of room within this time, as in a new namespace or a restart.
pub(crate) const SETTLE_TIME: SignedDuration = SignedDuration::from_secs(5);
/// A controller that works answers within this time.
pub(crate) const CONTROLLER_DELAY: SignedDuration = SignedDuration::from_secs(10);
/// A node may be absent, or slow to act on a pod, for this long.
pub(crate) const NODE_DELAY: SignedDuration = SignedDuration::from_mins(1);
/// A new try at a pull, a download or a run that lasts this long has got past what stopped the last one.
pub(crate) const STABLE_AFTER: SignedDuration = SignedDuration::from_mins(2);
/// A deletion is timed by the API server and an exit by its node, and their clocks may differ by this much.
pub(crate) const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(3);

/// Adds a delay. A time beyond the calendar becomes the last one, which never comes.
pub(crate) fn later(time: Timestamp, delay: SignedDuration) -> Timestamp {
    time.checked_add(delay).unwrap_or(Timestamp::MAX)
}

/// The first of these times that is still to come.
pub(crate) fn next_after(now: Timestamp, times: impl IntoIterator<Item = Option<Timestamp>>) -> Option<Timestamp> {
    times.into_iter().flatten().filter(|time| now < *time && *time < Timestamp::MAX).min()
}

/// Rounds up to a whole second. A decision drops the fraction of the time, so it could not change any earlier.
pub(crate) fn next_whole_second(time: Timestamp) -> Timestamp {
    if time.subsec_nanosecond() == 0 { time } else { later(whole_seconds(time), SignedDuration::from_secs(1)) }
}

/// Drops the fraction of a second. The API stores whole seconds, so a finer time would never equal the stored one.
pub(crate) fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
