//! The objective that a trial prints, as in `loss=0.25`. It is stored with the trial's result, since the pods may go
//! at any time after that.

use std::cmp::Reverse;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::optimization::objective_of;
use trainyard_api::trainjob::{ConditionType, Metric, TrainJobStatus, TrainerStatus};

use crate::cause::shorten;
use crate::logs::shown_lines;
use crate::observed::{Evidence, Observed, Phase, PodFacts};
use crate::time::whole_seconds;

/// Mostly the first rank prints the result, but in a pipeline of stages only the last one knows it.
const FIRST_PODS: usize = 3;
const MAX_NUMBER_BYTES: usize = 64;

/// The logs that may have a trial's objective.
pub struct ObjectiveRequest<'a> {
    /// The pods, in the order in which to read them.
    pub pods: Vec<&'a str>,
    metric: &'a str,
}

/// Asks for logs if `status` is the first in which a trial is complete, and that has not reported its objective.
pub fn objective_to_read<'a>(
    observed: &Observed<'a>,
    evidence: &'a Evidence,
    status: &TrainJobStatus,
) -> Option<ObjectiveRequest<'a>> {
    let metric = objective_of(&observed.job.metadata)?;
    let is_reported = status.trainer_status.as_ref().is_some_and(|report| report.metric(metric).is_some());
    if !status.is(ConditionType::Complete) || observed.was_finished() || is_reported {
        return None;
    }
    let trainer = &observed.own_jobset()?.trainer()?.name;
    // The JobSet can be seen to complete before its last pod is.
    let has_run = |pod: &PodFacts| matches!(pod.phase, Phase::Running | Phase::Succeeded);
    let mut pods: Vec<_> = evidence.pods.iter().filter(|it| has_run(it) && it.replicated_job == *trainer).collect();
    pods.sort_by_key(|pod| (Reverse(pod.attempt), pod.node_rank.unwrap_or(i32::MAX), pod.index));
    let last = pods.last().filter(|_| pods.len() > FIRST_PODS);
    let pods = pods.iter().take(FIRST_PODS).chain(last).map(|pod| pod.name.as_str()).collect();
    Some(ObjectiveRequest { pods, metric })
}

impl ObjectiveRequest<'_> {
    /// Enters in the status why no log could be read.
    pub fn record_error(error: String, status: &mut TrainJobStatus) {
        status.objective_error = Some(shorten(error));
    }

    /// Enters the log's last value of the metric in the status, and returns whether there was one.
    pub fn record(&self, log: &str, status: &mut TrainJobStatus, now: Timestamp) -> bool {
        let Some(value) = last_value(log, self.metric) else { return false };
        let metric = Metric { name: self.metric.into(), value: format!("{value:?}") };
        let report = status.trainer_status.get_or_insert_default();
        report.keep_metric(self.metric, &TrainerStatus { metrics: vec![metric], ..TrainerStatus::default() });
        report.last_updated_time = Some(Time(whole_seconds(now)));
        true
    }
}

/// The ranks of a pod write a line and its end apart, so two lines can be joined, as in `loss=0.25loss=0.25`.
fn last_value(log: &str, metric: &str) -> Option<f64> {
    let in_line = |line: &str| {
        let mut starts = line.rmatch_indices(metric).map(|(at, _)| at).filter(|at| can_precede_name(&line[..*at]));
        starts.find_map(|at| number_at(line[at + metric.len()..].trim_start().strip_prefix('=')?.trim_start()))
    };
    shown_lines(log).filter_map(|line| in_line(&line)).last()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_/+-.".contains(character)
}

/// True unless the text ends in a word that is not another metric's value.
fn can_precede_name(text: &str) -> bool {
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_NUMBER_BYTES))..];
    let before = end.trim_end_matches(is_in_word);
    before.len() == end.len() || (before.ends_with('=') && end[before.len()..].parse::<f64>().is_ok())
}

/// `print("loss=", loss)` shows PyTorch's and NumPy's numbers inside the name of their type.
fn number_at(text: &str) -> Option<f64> {
    let text = ["tensor(", "np.float32(", "np.float64("].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let after = text.trim_start_matches(is_in_word);
    let word = &text[..text.len() - after.len()];
    if !after.starts_with('=') {
        return word.trim_end_matches('.').parse().ok();
    }
    (1..word.len().min(MAX_NUMBER_BYTES)).rev().find_map(|end| word.get(..end)?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_after_the_whole_name_counts() {
        for (log, expected) in [
            ("loss=3\nloss=0.25\nsaved\n", "Some(0.25)"),
            ("[rank0]: epoch=2, loss = -1e-3, lr=0.1\r\n", "Some(-0.001)"),
            ("\u{1b}[32mloss=1\u{1b}[0m val_loss=2 train/loss=3 loss_scale=4", "Some(1.0)"),
            (" 50%| [loss=2]\r100%| [loss=1.5]\n", "Some(1.5)"),
            ("loss= tensor(0.5, grad_fn=<Mean>)\n  loss = criterion(x)\n", "Some(0.5)"),
            ("loss=9\nloss=0.25loss=0.5\n\n", "Some(0.5)"),
            ("loss=0.25epoch=3 top5loss=1", "Some(0.25)"),
            ("final loss=0.5.", "Some(0.5)"),
            ("loss=0.1\nloss=nan", "Some(NaN)"),
            ("loss: 1\nloss==2\nloss=3x\nloss=", "None"),
        ] {
            assert_eq!(format!("{:?}", last_value(log, "loss")), expected, "{log}");
        }
    }
}
