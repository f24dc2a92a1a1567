//! The goodput's tables and its chart.

use super::{cell, number, ratio, table};
use crate::Trial::Goodput;
use crate::goodput::{KINDS, PARTS, SIDES};
use crate::samples::Samples;

pub fn tables(samples: &Samples) -> String {
    if samples.of(Goodput, "undisturbed_s").is_none() {
        return String::new();
    }
    [losses, chart, profile].map(|part| part(samples)).join("\n")
}

fn losses(samples: &Samples) -> String {
    let row = |name: String, figure: &str, limit: Option<f64>| {
        let figures = SIDES.map(|side| format!("{side}_{figure}"));
        let share = ratio(samples.median(Goodput, &figures[0]), samples.median(Goodput, &figures[1]));
        let holds = limit.zip(share).map_or("", |(limit, share)| if share <= limit { "Yes" } else { "No" });
        let verdict = [number(share), number(limit), holds.into()];
        [vec![name], figures.map(|figure| cell(samples, Goodput, &figure)).into(), verdict.into()].concat()
    };
    let kinds =
        KINDS.map(|(kind, words, count)| row(format!("{words}, each of {count}, s"), &format!("{kind}_s"), Some(1.0)));
    let speed = format!(
        "Share of the undisturbed speed, at which it takes {} s, %",
        number(samples.median(Goodput, "undisturbed_s"))
    );
    let totals = [
        row("All faults, s".into(), "all_s", Some(1.0 / 3.0)),
        row("All but the bad node, s".into(), "but_node_s", None),
        row("Restarts".into(), "restarts", None),
        row(speed, "speed_percent", None),
        row("Has the undisturbed run's weights, if 1".into(), "same_weights", None),
    ];
    table(&["Time lost", "Trainyard", "Trainer", "Ratio", "At most", "Holds"], kinds.into_iter().chain(totals))
}

fn chart(samples: &Samples) -> String {
    let names = KINDS.iter().flat_map(|(kind, ..)| ["Trainyard", "Trainer"].map(|side| format!("{kind}, {side}")));
    let seconds =
        KINDS.iter().flat_map(|(kind, ..)| SIDES.map(|side| samples.median(Goodput, &format!("{side}_{kind}_s"))));
    format!(
        "```mermaid\nxychart-beta horizontal\n  title \"Seconds lost to one fault; less is better\"\n  x-axis {:?}\n  bar [{}]\n```\n",
        names.collect::<Vec<_>>(),
        seconds.map(number).collect::<Vec<_>>().join(", ")
    )
}

fn profile(samples: &Samples) -> String {
    let rows = PARTS.map(|(part, words)| {
        let both =
            |kind| SIDES.map(|side| number(samples.median(Goodput, &format!("{side}_{kind}_{part}_s")))).join(" / ");
        [vec![words.into()], KINDS.map(|(kind, ..)| both(kind)).into()].concat()
    });
    table(&[&["Seconds, Trainyard / Trainer"], &KINDS.map(|(kind, ..)| kind)[..]].concat(), rows)
}
