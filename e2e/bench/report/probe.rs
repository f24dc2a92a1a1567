//! The tables about the probe.

use super::{cell, number, ratio, table};
use crate::Trial::{ProbeAlarms, ProbeCost, ProbeHangs, ProbeRanks};
use crate::probe::{alarms, hangs, ranks};
use crate::samples::Samples;

pub(super) fn tables(samples: &Samples) -> String {
    [hangs, cost, alarms, ranks].map(|part| part(samples)).join("\n")
}

fn hangs(samples: &Samples) -> String {
    let rows = hangs::CASES.map(|(launcher, kind, words, reason)| {
        let time = cell(samples, ProbeHangs, &hangs::figure(launcher, kind));
        vec![format!("{launcher:?}"), words.into(), format!("`{reason}`"), time]
    });
    table(&["Launcher", "One rank", "Reason", "Fault to name, s"], rows)
}

fn cost(samples: &Samples) -> String {
    let row = |name: &str, figure: &str| {
        let [with, without] = ["with", "without"].map(|way| samples.median(ProbeCost, &format!("{figure}_{way}_ms")));
        let share = ratio(with, without).map(|it| format!("{it:.3}")).unwrap_or_default();
        vec![name.into(), number(with), number(without), share]
    };
    let cpu = cell(samples, ProbeCost, "cpu_percent");
    let cpu = vec!["The probe's own CPU time, % of one core".into(), cpu, String::new(), String::new()];
    let rows = [row("The start of a launcher and its worker, ms", "start"), row("A step, ms", "step"), cpu];
    table(&["Measure", "With the probe", "Without", "Ratio"], rows)
}

fn alarms(samples: &Samples) -> String {
    let rows = alarms::HABITS.map(|habit| {
        let [alarms, named] = ["alarms", "named"].map(|count| cell(samples, ProbeAlarms, &format!("{habit}_{count}")));
        vec![habit.replace('-', " "), alarms::EACH.as_secs().to_string(), alarms, named]
    });
    table(&["A healthy job with", "Ran for, s", "Warnings, stalls and restarts", "Times that a rank was named"], rows)
}

fn ranks(samples: &Samples) -> String {
    let work = ranks::SIZES[1] as f64 / ranks::SIZES[0] as f64;
    let figures = [
        ("cpu_percent", "CPU, % of one core"),
        ("growth_mib", "Added memory, MiB"),
        ("writes", "Writes in a minute"),
        ("refused", "Refused reports"),
    ];
    let rows = figures.map(|(figure, name)| {
        let [few, many] = ranks::SIZES.map(|size| samples.median(ProbeRanks, &format!("{size}_{figure}")));
        let growth = ratio(many, few).filter(|it| it.is_finite()).map(|it| it / work);
        vec![name.into(), number(few), number(many), number(growth)]
    });
    let [few, many] = ranks::SIZES.map(|size| format!("{size} ranks"));
    table(&["The operator", &few, &many, "Growth ÷ that of the work"], rows)
}
