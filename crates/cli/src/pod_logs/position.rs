//! How far a container's log has been printed, so that another read goes on with the next line.

use std::collections::{BTreeMap, VecDeque};

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::supervisor::attempt_started_by;

/// A container's output and its errors are timed apart, so a line can be a little older than the one before it.
const DISORDER: SignedDuration = SignedDuration::from_secs(1);
/// This many of the last lines are compared with a kept log, which has no times.
const TAIL_LINES: usize = 32;

#[derive(Default)]
pub(super) struct Position {
    /// For each recent time, how many lines of that time were printed, and how many the current read has passed.
    recent: BTreeMap<Timestamp, (usize, usize)>,
    /// All lines before this time were printed by an earlier read.
    since: Option<Timestamp>,
    tail: VecDeque<String>,
    /// The attempt that the log has last said it is in. Its first one says nothing.
    attempt: Option<i32>,
}

impl Position {
    pub fn attempt(&self) -> Option<i32> {
        self.attempt
    }

    fn newest(&self) -> Option<Timestamp> {
        self.recent.last_key_value().map(|(time, _)| *time)
    }

    fn horizon(&self) -> Option<Timestamp> {
        self.newest()?.checked_sub(DISORDER).ok()
    }

    /// Begins another read, and returns the time from which that must start.
    pub fn rewind(&mut self) -> Option<Timestamp> {
        self.recent.values_mut().for_each(|(_, passed)| *passed = 0);
        self.since = self.horizon();
        // The API takes only whole seconds.
        Timestamp::from_second(self.since?.as_second()).ok()
    }

    /// Takes the read's next line, and returns whether it is a new one.
    pub fn advance(&mut self, time: Timestamp, line: &str) -> bool {
        if self.since.is_some_and(|since| time < since) {
            return false;
        }
        let (printed, passed) = self.recent.entry(time).or_default();
        *passed += 1;
        if *passed <= *printed {
            return false;
        }
        *printed += 1;
        let horizon = self.horizon();
        while self.recent.first_key_value().is_some_and(|(first, _)| Some(*first) < horizon) {
            self.recent.pop_first();
        }
        self.attempt = attempt_started_by(line).or(self.attempt);
        self.remember(line);
        true
    }

    fn remember(&mut self, line: &str) {
        self.tail.push_back(line.trim_end().into());
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_LINES));
    }

    /// Takes the end of one attempt's log, which was kept at about this time. Returns the lines that were not printed
    /// yet, and whether others may be missing before them.
    pub fn advance_through<'a>(&mut self, kept: &'a str, attempt: i32, time: Timestamp) -> (Vec<&'a str>, bool) {
        match self.attempt {
            Some(own) if own > attempt => return (Vec::new(), false),
            Some(own) if own < attempt => *self = Self::default(),
            _ => {}
        }
        self.attempt = Some(attempt);
        let mut lines: Vec<_> = kept.lines().map(str::trim_end).collect();
        let overlap = |end: usize| {
            let are_equal =
                lines[..end].iter().rev().zip(self.tail.iter().rev()).all(|(kept, printed)| kept == printed);
            let length = end.min(self.tail.len());
            (are_equal && lines[end - length..end].iter().any(|line| !line.is_empty())).then_some((length, end))
        };
        let is_earlier =
            lines.iter().rfind(|line| !line.is_empty()).is_some_and(|last| self.tail.iter().any(|it| it == last));
        let printed = match (1..=lines.len()).filter_map(overlap).max() {
            Some((_, end)) => end,
            None if is_earlier || self.newest().is_some_and(|newest| time <= newest) => lines.len(),
            None => 0,
        };
        let has_gap = printed == 0 && !lines.is_empty() && !self.tail.is_empty();
        lines.drain(..printed);
        for line in &lines {
            self.remember(line);
        }
        (lines, has_gap)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn at(millisecond: i64) -> Timestamp {
        Timestamp::from_millisecond(1_000_000 + millisecond).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn reads_that_break_off_anywhere_print_each_line_once(
            steps in prop::collection::vec((prop_oneof![Just(0), 0..1500_i64], prop_oneof![Just(0), 0..900_i64]), 0..60),
            cuts in prop::collection::vec(0..30_usize, 0..8),
        ) {
            let mut clock = 0;
            let log: Vec<_> = steps.iter().map(|(step, lag)| { clock += step; at(clock - lag) }).enumerate().collect();
            let (mut position, mut printed) = (Position::default(), Vec::new());
            for cut in cuts.into_iter().chain([usize::MAX]) {
                let since = position.rewind();
                let read = log.iter().filter(|(_, time)| Some(*time) >= since).take(cut);
                printed.extend(read.filter(|(_, time)| position.advance(*time, "same")).map(|(number, _)| *number));
            }
            prop_assert_eq!(printed, (0..log.len()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_kept_log_adds_only_what_follows_the_printed_lines() {
        for (printed, kept, second, expected) in [
            ("", "a b", 0, "a b"),
            ("a b", "a b c d", 0, "c d"),
            ("a b c", "c d", 0, "d"),
            ("a a", "a a b", 0, "b"),
            ("a b", "a b", 9, ""),
            ("a b c", "a b", 9, ""),
            ("a b", "y z", 0, ""),
            ("a b", "y z", 9, "y z"),
        ] {
            let mut position = Position::default();
            for line in printed.split_whitespace() {
                position.advance(at(500), line);
            }
            let kept = kept.replace(' ', "\n");
            let (lines, has_gap) = position.advance_through(&kept, 0, at(second * 1000));
            assert_eq!((&*lines.join(" "), has_gap), (expected, expected == "y z"), "{printed}; {kept}");
            assert_eq!(position.advance_through(&kept, 0, at(second * 1000)), (vec![], false));
        }
    }

    #[test]
    fn the_attempts_of_one_pod_are_not_taken_for_each_other_however_alike_they_are() {
        let mut position = Position::default();
        position.advance(at(0), "trainyard: attempt 1 starts, as node 0 of 1\n");
        position.advance(at(1), "a\n");
        let rests = [0, 1, 2].map(|attempt| position.advance_through("a\nb\n", attempt, at(9000)).0.join(" "));
        assert_eq!(rests, ["", "b", "a b"]);
    }
}
