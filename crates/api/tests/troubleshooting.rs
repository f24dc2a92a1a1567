//! The checked-in page of reasons against the list.
#![cfg(test)]

use strum::IntoEnumIterator;
use trainyard_api::reason::{Reason, troubleshooting_page};

const PAGE: &str = include_str!("../../../docs/troubleshooting.md");

#[test]
fn the_checked_in_page_is_current() {
    assert!(PAGE == troubleshooting_page(), "docs/troubleshooting.md is stale; run `make generate`");
}

#[test]
fn each_reason_has_one_row_with_a_cause_and_a_fix() {
    for reason in Reason::iter() {
        let rows: Vec<_> = PAGE.lines().filter_map(|line| line.strip_prefix(&format!("| `{reason}` |"))).collect();
        let cells: Vec<_> = rows.iter().flat_map(|row| row.split_terminator('|')).collect();
        assert!(cells.len() == 2 && cells.iter().all(|cell| cell.len() > 15), "{reason}: {rows:?}");
    }
}
