//! Draws where a job's time went, and lists its attempts and the nodes that it stays off.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::{AttemptStatus, AvoidedNode, TimePhase, TimeSpent};

use crate::layout::{ago, duration, table};

const BAR_WIDTH: i64 = 60;
const PARTS: [(TimePhase, &str, &str); 4] = [
    (TimePhase::Queued, ".", "queued"),
    (TimePhase::Starting, "-", "starting"),
    (TimePhase::Training, "=", "training"),
    (TimePhase::Lost, "x", "lost"),
];

#[expect(clippy::cast_precision_loss, reason = "the figures are rounded anyway")]
pub(super) fn accelerator_hours_lost(spent: &TimeSpent) -> f64 {
    spent.lost_seconds as f64 * spent.accelerators as f64 / 3600.0
}

pub(super) fn time(spent: &TimeSpent) -> Vec<String> {
    let seconds = PARTS.map(|(phase, ..)| spent.seconds(phase).clamp(0, i32::MAX.into()));
    let total: i64 = seconds.iter().sum();
    if total == 0 {
        return Vec::new();
    }
    // Each part that took any time shows, at the cost of the longest.
    let mut widths = seconds.map(|part| (part * BAR_WIDTH / total).max(part.min(1)));
    let spare = BAR_WIDTH - widths.iter().sum::<i64>();
    if let Some(longest) = widths.iter_mut().max() {
        *longest += spare;
    }
    let bar = PARTS.iter().zip(widths).map(|((_, mark, _), width)| mark.repeat(width.try_into().unwrap_or(0)));
    let legend =
        PARTS.iter().zip(seconds).map(|((_, mark, name), seconds)| format!("{mark} {name} {}", duration(seconds)));
    let mut lines = vec![format!("[{}]", bar.collect::<String>()), legend.collect::<Vec<_>>().join("   ")];
    if let Some(percent) = (100 * seconds[2]).checked_div(total - seconds[0]) {
        let lost = format!("; {:.2} GPU hours were lost", accelerator_hours_lost(spent));
        let lost = if spent.accelerators > 0 { lost.as_str() } else { "" };
        lines.push(format!("It trained for {percent}% of its time outside the queue{lost}"));
    }
    lines
}

/// A job that is in its first attempt, or has succeeded in it, needs no list.
pub(super) fn attempts(attempts: &[AttemptStatus], now: Timestamp) -> Vec<String> {
    if attempts.len() < 2 && attempts.iter().all(|attempt| attempt.reason.is_none()) {
        return Vec::new();
    }
    let or_dash = |text: Option<&String>| text.map_or("-", String::as_str).to_owned();
    let rows = attempts.iter().map(|it| {
        let charged = it.charged.filter(|_| it.reason.is_some() || it.charged == Some(true));
        vec![
            it.number.to_string(),
            ago(it.start_time.0, now),
            duration(it.training_seconds),
            duration(it.lost_seconds),
            or_dash(it.reason.as_ref()),
            or_dash(it.pod.as_ref()),
            or_dash(it.node.as_ref()),
            charged.map_or("-", |charged| if charged { "yes" } else { "no" }).into(),
        ]
    });
    let head = ["ATTEMPT", "STARTED", "TRAINED", "LOST", "REASON", "POD", "NODE", "CHARGED"].map(String::from).to_vec();
    table(&[head].into_iter().chain(rows).collect::<Vec<_>>())
}

pub(super) fn avoided_nodes(nodes: &[AvoidedNode], now: Timestamp) -> Vec<String> {
    let line = |node: &AvoidedNode| {
        let retry = if node.retrying { "; it is tried again, since no other node fits" } else { "" };
        format!("{}: {} in attempt {}, {}{retry}", node.name, node.reason, node.attempt, ago(node.time.0, now))
    };
    nodes.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

    use super::*;

    #[test]
    fn the_bar_keeps_its_width_and_shows_even_a_short_loss() {
        let spent = TimeSpent {
            queued_seconds: 7200,
            training_seconds: 35_910,
            lost_seconds: 90,
            accelerators: 64,
            ..TimeSpent::queued_since(Time(Timestamp::UNIX_EPOCH))
        };
        let expected = [
            &format!("[{}{}x]", ".".repeat(10), "=".repeat(49)),
            ". queued 2h 0m   - starting 0s   = training 9h 58m   x lost 1m 30s",
            "It trained for 99% of its time outside the queue; 1.60 GPU hours were lost",
        ];
        assert_eq!(time(&spent), expected);
    }
}
