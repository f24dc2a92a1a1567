//! The checked-in page of reasons against the list.
#![cfg(test)]

use strum::IntoEnumIterator;
use trainyard_api::reason::{Catalogue, Reason, troubleshooting_page};

const PAGE: &str = include_str!("../../../docs/troubleshooting.md");

#[test]
fn the_checked_in_page_is_current() {
    assert!(PAGE == troubleshooting_page(), "docs/troubleshooting.md is stale; run `make generate`");
}

#[test]
fn each_reason_has_a_row_with_a_cause_and_a_fix() {
    let catalogue = Catalogue::default();
    for reason in Reason::iter().chain(catalogue.causes().map(|cause| cause.reason)) {
        let rows: Vec<_> = PAGE.lines().filter_map(|line| line.strip_prefix(&format!("| `{reason}` |"))).collect();
        let is_whole = |row: &&str| row.rsplit_terminator('|').take(2).all(|cell| cell.len() > 15);
        let entries = catalogue.causes().filter(|cause| cause.reason == reason).count();
        assert!(rows.len() == entries.max(1) && rows.iter().all(is_whole), "{reason}: {rows:?}");
    }
}
