//! Measures what a file's aliases stand for, before any is written out.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Parser};

/// What a value counts for beside its text, since even an empty one takes memory.
const VALUE_BYTES: usize = 8;

/// The line and the column, from 1, at which the aliases of all documents come to stand for more than `limit` bytes.
/// A syntax error ends the search, and is left to the reader.
pub fn first_past(text: &str, limit: usize) -> Option<(usize, usize)> {
    if !text.contains('&') {
        return None;
    }
    let (mut sizes, mut open) = (HashMap::new(), Vec::new());
    let (mut total, mut copied) = (0, 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        match event {
            Event::Scalar { value, anchor_id, .. } => {
                total += VALUE_BYTES + value.len();
                sizes.insert(anchor_id, VALUE_BYTES + value.len());
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, total));
                total += VALUE_BYTES;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (anchor_id, start) = open.pop()?;
                sizes.insert(anchor_id, total - start);
                // The reader keeps a copy for each anchor, so one within another costs as much as an alias.
                if anchor_id != 0 && open.iter().any(|(outer, _)| *outer != 0) {
                    copied += total - start;
                }
            }
            Event::Alias { anchor_id, .. } => {
                let size = sizes.get(&anchor_id).unwrap_or(&0);
                (total, copied) = (total + size, copied + size);
            }
            _ => {}
        }
        if copied > limit {
            return Some((span.start.line(), span.start.col() + 1));
        }
    }
    None
}
