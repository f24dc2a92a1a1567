//! Writes the groups of stacks so that a job of any size fits on one screen.

use std::fmt::Write;

use trainyard_api::probe::{Frame, ProcessState, StackGroup, Stacks};
use trainyard_lifecycle::is_users_frame;

use crate::terminal::listed;

const MAX_GROUPS: usize = 6;
const MAX_FRAMES: usize = 4;
const MAX_RANGES: usize = 6;
const MAX_SILENT_PODS: usize = 3;
/// A shorter standstill is a part of any step.
const LEAST_SECONDS: u32 = 5;

pub(super) fn describe(stacks: &Stacks, shows_all: bool) -> String {
    let limit = |most: usize| if shows_all { usize::MAX } else { most };
    let mut shown = stacks.clone();
    let hidden = shown.cut_to(limit(MAX_GROUPS));

    let mut text = String::new();
    for group in &shown.groups {
        let _ = writeln!(text, "{}", heading(group, limit(MAX_RANGES)));
        for frame in frames(&group.stack, shows_all) {
            let _ = writeln!(text, "    {}:{} in {}", one_line(&frame.file), frame.line, one_line(&frame.function));
        }
    }
    if !hidden.is_empty() {
        let ranks: usize = hidden.iter().map(|group| group.ranks.len()).sum();
        let _ = writeln!(text, "{ranks} more ranks have {} other stacks, which --all shows", hidden.len());
    }
    if !stacks.silent_pods.is_empty() {
        let _ =
            writeln!(text, "no report from: {}", listed(stacks.silent_pods.iter().cloned(), limit(MAX_SILENT_PODS)));
    }
    text
}

fn heading(group: &StackGroup, max_ranges: usize) -> String {
    let who = match group.ranks.as_slice() {
        [rank] => format!("rank {rank} (pod {})", group.pod),
        ranks => format!("{} ranks ({})", ranks.len(), listed(ranges(ranks).into_iter(), max_ranges)),
    };
    let doing = match group.state {
        ProcessState::Exited => return format!("{who}: exited"),
        ProcessState::Stopped => "stopped by a signal",
        _ if group.is_waiting => "waiting for other ranks",
        ProcessState::Unresponsive => "holding the GIL",
        ProcessState::Running => "running",
    };
    let seconds = group.still_seconds;
    if seconds < LEAST_SECONDS { format!("{who}: {doing}") } else { format!("{who}: {doing}, no step for {seconds} s") }
}

/// The innermost frame comes first. Unless all are shown, only the user's own follow it.
fn frames(stack: &[Frame], shows_all: bool) -> Vec<&Frame> {
    let has_users = stack.iter().any(is_users_frame);
    let frames =
        stack.iter().rev().enumerate().filter(|(at, it)| shows_all || *at == 0 || is_users_frame(it) || !has_users);
    frames.map(|(_, frame)| frame).take(if shows_all { usize::MAX } else { MAX_FRAMES }).collect()
}

fn ranges(ranks: &[i32]) -> Vec<String> {
    let runs = ranks.chunk_by(|rank, next| rank.checked_add(1) == Some(*next));
    runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    })
    .collect()
}

/// A pod chooses its frames' names, which must not be able to pass for another group.
fn one_line(name: &str) -> String {
    name.replace('\n', "\\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(ranks: Vec<i32>, is_waiting: bool, frames: &[(&str, u32, &str)]) -> StackGroup {
        let frame = |&(file, line, function): &(&str, u32, &str)| Frame {
            file: file.into(),
            line,
            function: function.into(),
            loop_end: None,
        };
        let stack = frames.iter().map(frame).collect();
        StackGroup {
            ranks,
            pod: "j-node-0-1".into(),
            state: ProcessState::Running,
            is_waiting,
            still_seconds: 25,
            stack,
        }
    }

    #[test]
    fn the_odd_rank_comes_first_and_the_libraries_are_left_out() {
        let waiting = [
            ("train.py", 9, "main"),
            ("site-packages/torch/_tensor.py", 1, "backward"),
            ("site-packages/torch/autograd/graph.py", 2, "run"),
        ];
        let groups = vec![
            group(vec![5], false, &[("train.py", 7, "main"), ("train.py", 212, "load\nbatch")]),
            group((0..1000).filter(|rank| *rank != 5).collect(), true, &waiting),
        ];
        let stacks = Stacks { groups, silent_pods: vec!["j-node-0-9".into()] };
        let expected = "\
rank 5 (pod j-node-0-1): running, no step for 25 s
    train.py:212 in load\\nbatch
    train.py:7 in main
999 ranks (0-4, 6-999): waiting for other ranks, no step for 25 s
    site-packages/torch/autograd/graph.py:2 in run
    train.py:9 in main
no report from: j-node-0-9
";
        assert_eq!(describe(&stacks, false), expected);
        assert!(describe(&stacks, true).contains("_tensor.py:1 in backward"));
    }

    #[test]
    fn a_thousand_ranks_fit_on_one_screen_even_if_few_are_alike() {
        let deep = [("train.py", 1, "main"); 40];
        let mut groups: Vec<_> = (0..500).map(|rank| group(vec![2 * rank], false, &deep)).collect();
        groups.push(group((0..500).map(|rank| 2 * rank + 1).collect(), true, &deep));
        let text = describe(&Stacks { groups, silent_pods: Vec::new() }, false);
        assert!(text.lines().count() <= 32 && text.lines().all(|line| line.len() <= 100), "{text}");
        assert!(text.contains("500 ranks (1, 3, 5, 7, 9, 11, and 494 more): waiting"), "{text}");
        assert!(text.ends_with("495 more ranks have 495 other stacks, which --all shows\n"), "{text}");
    }
}
