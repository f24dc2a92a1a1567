//! A rank that is missing from ranks that need each other.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::ranks::{Rank, Standing};
use super::{Finding, Watch};
use crate::Cause;

/// One that has failed and does not run again. The others cannot finish without it, whatever they log.
pub(super) fn find(watch: &Watch) -> Finding {
    let down = watch.ranks.iter().filter_map(|rank| match rank.standing {
        Standing::Down(since) => Some((since, rank)),
        _ => None,
    });
    let first = down.min_by_key(|(since, _)| *since).filter(|_| waiting(watch) > 0);
    let Some((since, rank)) = first else { return Finding::default() };
    // An evicted pod may use its whole grace period, and nothing can restart before that.
    let counted_from = rank.pod.stops_by().map_or(since, |end| end.max(since));
    watch.after(counted_from, watch.short_timeout(), || {
        let failure = watch.status.last_failure.as_ref().filter(|it| it.time.0 == since);
        let what = failure.map_or(format!("pod {} is not running", rank.pod.name), |it| it.message.clone());
        cause(watch, rank, &what)
    })
}

/// One that explains why the others have shown no progress since `quiet_since`.
pub(super) fn behind_silence(watch: &Watch, quiet_since: Timestamp) -> Option<Cause> {
    let oldest_run = watch.running().filter_map(Rank::running_since).min();
    let timeout = watch.progress_timeout().filter(|_| waiting(watch) > 0)?;
    watch.ranks.iter().find_map(|rank| {
        let what = match (rank.standing, rank.failed) {
            (Standing::Done(_), _) => "has exited with code 0",
            (Standing::Running(since), Some(failed))
                if oldest_run < Some(failed) && quiet_since.duration_since(since) < timeout =>
            {
                "was started again alone"
            }
            _ => return None,
        };
        Some(cause(watch, rank, &format!("pod {} {what}", rank.pod.name)))
    })
}

/// Pods that are not sent to each other wait for nobody.
fn waiting(watch: &Watch) -> usize {
    watch.jobset.coordinator.as_ref().map_or(0, |_| watch.running().count())
}

fn cause(watch: &Watch, rank: &Rank, what: &str) -> Cause {
    let others = match waiting(watch) - usize::from(rank.running_since().is_some()) {
        1 => "1 rank waits".into(),
        count => format!("{count} ranks wait"),
    };
    let message = format!("{others} for rank {}: {what}", rank.pod.rank_in(watch.jobset));
    Cause::plain(Reason::RankGone, message).in_pods([rank.pod.name.as_str()])
}
