//! Marks each line of a log with its rank.

use trainyard_api::trainjob::Ranks;
use trainyard_lifecycle::{rank_of_line, shown_lines};

use super::sources::Source;
use crate::terminal;

/// The ranks that write to a log, or else its pod.
pub fn name_of(source: &Source) -> String {
    match source.ranks {
        Some(Ranks { first, last }) if first == last => format!("rank {first}"),
        Some(Ranks { first, last }) => format!("ranks {first}-{last}"),
        None => source.pod.clone(),
    }
}

/// The ranks of one pod share its log. A line that does not say whose it is gets all of them, and counts as each one's.
pub fn marked(source: &Source, log: &str, wanted: Option<i32>) -> String {
    let mut text = String::new();
    for line in shown_lines(log) {
        let own = rank_of_line(&line).filter(|rank| source.ranks.is_some_and(|ranks| ranks.contains(*rank)));
        if own.is_none() || wanted.is_none() || own == wanted {
            let mark = own.map_or_else(|| name_of(source), |rank| format!("rank {rank}"));
            text += &terminal::printable(&format!("[{mark}] {}\n", line.replace('\t', "    ")));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_has_its_own_rank_or_those_of_its_pod_and_cannot_steer_the_terminal() {
        let ranks = Some(Ranks { first: 2, last: 3 });
        let source = Source {
            attempt: 0,
            pod: "p".into(),
            container: "node".into(),
            ranks,
            latest_attempt: None,
            is_live: true,
            kept: None,
        };
        let log = "\u{1b}[31m 1%\r 2%\u{7}\n[rank2]: two\n[1,3]<stdout>:three\u{202e}\n[rank9]: forged";
        let expected = "[ranks 2-3]  2%\\u{7}\n[rank 3] [1,3]<stdout>:three\\u{202e}\n[ranks 2-3] [rank9]: forged\n";
        assert_eq!(marked(&source, log, Some(3)), expected);
        assert_eq!(marked(&Source { ranks: None, ..source }, "a\n\nb\n", None), "[p] a\n[p] \n[p] b\n");
    }
}
