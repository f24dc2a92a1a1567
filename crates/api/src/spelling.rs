//! Finds what a misspelt name was meant to be.

/// No known name is longer than this. Comparing two names costs the product of their lengths.
const MAX_LENGTH: usize = 253;
/// The search stops once those products add up to this, because the known names can come from a user too.
const MAX_COST: usize = 250_000;
/// Less similar names, on a scale from 0 to 1, are not suggested.
const MIN_SIMILARITY: f64 = 0.5;

/// The known name that is closest to `written`, if any is close.
pub fn nearest<T: AsRef<str>>(written: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    if written.len() > MAX_LENGTH {
        return None;
    }
    let written = written.to_lowercase();
    let mut cost = 0;
    let mut best = None;
    let mut best_similarity = MIN_SIMILARITY;
    for name in known.into_iter().filter(|name| name.as_ref().len() <= 2 * MAX_LENGTH) {
        cost += written.len() * name.as_ref().len();
        if cost > MAX_COST {
            break;
        }
        let similarity = strsim::normalized_damerau_levenshtein(&written, &name.as_ref().to_lowercase());
        if similarity >= best_similarity {
            best = Some(name);
            best_similarity = similarity;
        }
    }
    best
}

/// A fix for a name that is not among `known`. It suggests the nearest of them, or else lists them all.
pub fn suggestion(written: &str, known: &[impl AsRef<str>]) -> String {
    match nearest(written, known) {
        Some(name) => format!("did you mean {:?}?", name.as_ref()),
        None => format!("use one of: {}", known.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    #[test]
    fn the_search_ends_among_endless_names_and_passes_over_a_huge_one() {
        let huge = "data".repeat(1 << 20);
        assert_eq!(nearest("dtaa", [&huge, "data"].into_iter().chain(iter::repeat("other"))), Some("data"));
    }
}
