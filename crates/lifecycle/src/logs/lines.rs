//! A log's lines, and who wrote each.

use std::borrow::Cow;

/// A line, without the prefix that a launcher or PyTorch has put before it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The prefix, which tells the processes of one pod apart.
    pub process: &'a str,
    /// The global rank that the prefix names.
    pub rank: Option<i32>,
    /// True if PyTorch has marked it as part of an exception that nothing caught.
    pub is_uncaught: bool,
    pub text: &'a str,
}

/// A log's lines as a terminal shows them, without colours. Of a progress bar, which ends each update with a carriage
/// return, that is only the last.
pub fn shown_lines(log: &str) -> impl Iterator<Item = Cow<'_, str>> {
    log.lines().map(|line| match line.trim_end().rsplit('\r').next().unwrap_or(line) {
        shown if shown.contains('\u{1b}') => anstream::adapter::strip_str(shown).to_string().into(),
        shown => shown.into(),
    })
}

/// The global rank that PyTorch or mpirun has marked this line with.
pub fn rank_of_line(line: &str) -> Option<i32> {
    Line::new(line).rank
}

impl<'a> Line<'a> {
    pub fn new(whole: &'a str) -> Self {
        let (mut rank, mut text, mut is_uncaught) = (None, whole, false);
        if let Some((tagged, rest)) = mpirun_tag(whole) {
            (rank, text) = (Some(tagged), rest);
        } else if let Some(rest) = without_tee_prefix(whole) {
            text = rest;
        }
        let mut prefix_length = whole.len() - text.len();
        if let Some((marked, rest)) = numbered("[rank", text) {
            prefix_length = whole.len() - rest.len();
            is_uncaught = rest.is_empty() || has_own_space(rest);
            // With no space, the mark is that of PyTorch's logger, or a local rank from `torchrun --role rank --tee`.
            rank = (is_uncaught || rest.starts_with('[')).then_some(marked).or(rank);
            text = &rest[has_own_space(rest).into()..];
        }
        Self { process: &whole[..prefix_length], rank, is_uncaught, text }
    }

    /// The text in the form that patterns are matched against.
    pub fn lower(&self) -> String {
        self.text.to_lowercase() + "\n"
    }

    /// True if a logger wrote the line, so that it is no part of an exception's message.
    pub fn is_logged(&self) -> bool {
        let has_time = self.text.get(..4).is_some_and(is_number) && self.text[4..].starts_with(['-', '/']);
        self.text.starts_with('[') || has_time || self.glog_level().is_some() || self.is_harmless()
    }

    /// True if it says of itself that the program goes on.
    pub fn is_harmless(&self) -> bool {
        let lower = self.text.to_lowercase();
        ["warn", "retrying", "will retry", "falling back", "ignoring"].iter().any(|word| lower.contains(word))
            || ["INFO", "DEBUG"].iter().any(|level| self.text.split([' ', '[', ']', ':']).any(|word| word == *level))
            || matches!(self.glog_level(), Some('I' | 'W'))
    }

    /// True for what libraries and launchers print at length while a process ends. It does not show that it went on.
    pub fn is_clean_up(&self) -> bool {
        let text = self.text;
        text.is_empty()
            || text.chars().all(|it| "-=*".contains(it))
            || ["wandb:", "frame #", "Exception raised from"].iter().any(|start| text.starts_with(start))
            || [" NCCL INFO ", "closing signal SIG", "Killing subprocess"].iter().any(|words| text.contains(words))
    }

    /// The letter with which glog and Abseil begin a line, as in `W0314 10:02:03`. PyTorch puts a bracket before it.
    pub fn glog_level(&self) -> Option<char> {
        let first_word = self.text.strip_prefix('[').unwrap_or(self.text).split(' ').next()?;
        let date = first_word.strip_prefix(['I', 'W', 'E', 'F'])?;
        ((3..=4).contains(&date.len()) && is_number(date)).then(|| first_word.chars().next())?
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit())
}

/// `torchrun --tee` puts the role and the local rank before each line, and some scripts call the role `rank`.
fn without_tee_prefix(line: &str) -> Option<&str> {
    let as_rank = || numbered("[rank", line).filter(|(_, rest)| rest.starts_with("[rank"));
    Some(numbered("[default", line).or_else(as_rank)?.1)
}

/// Python indents by two, so an odd space belongs to the prefix before it.
fn has_own_space(rest: &str) -> bool {
    (rest.len() - rest.trim_start_matches(' ').len()) % 2 == 1
}

/// Splits `[rank3]:text`.
fn numbered<'a>(start: &str, text: &'a str) -> Option<(i32, &'a str)> {
    let (number, rest) = text.strip_prefix(start)?.split_once("]:")?;
    Some((number.parse().ok()?, rest))
}

/// Splits the `[1,3]<stderr>:text` of `mpirun --tag-output`. Open MPI 5 has a space after the colon.
fn mpirun_tag(text: &str) -> Option<(i32, &str)> {
    let (tag, rest) = text.strip_prefix('[')?.split_once("]<std")?;
    let rest = rest.strip_prefix("out>:").or_else(|| rest.strip_prefix("err>:"))?;
    Some((tag.rsplit_once(',')?.1.parse().ok()?, &rest[has_own_space(rest).into()..]))
}
