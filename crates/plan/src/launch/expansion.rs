//! `$(NAME)` and `$$`, as the kubelet reads them in a command, an argument or a variable's value.

use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    /// Plain text as the process gets it, in which `$$` has become `$`.
    Text(&'a str),
    /// The name in a `$(NAME)`. The kubelet leaves a reference as written if there is no such variable.
    Reference(&'a str),
}

pub(crate) fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    // This is computed once. Otherwise each of many `$(` with no `)` would scan to the end of the text.
    let unclosed_tail = text.rsplit(')').next().map_or(0, str::len);
    let mut rest = text;
    std::iter::from_fn(move || {
        let piece;
        if let Some(after) = rest.strip_prefix("$$") {
            (piece, rest) = (Piece::Text("$"), after);
        } else if rest.len() > unclosed_tail
            && let Some((name, after)) = rest.strip_prefix("$(").and_then(|inside| inside.split_once(')'))
        {
            (piece, rest) = (Piece::Reference(name), after);
        } else {
            let first = rest.chars().next()?.len_utf8();
            let (text, after) = rest.split_at(rest[first..].find('$').map_or(rest.len(), |at| first + at));
            (piece, rest) = (Piece::Text(text), after);
        }
        Some(piece)
    })
}

/// The names of the variables that a text refers to.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|piece| if let Piece::Reference(name) = piece { Some(name) } else { None })
}

/// The size of each variable's value. A value from `valueFrom` is unknown here, and counts as empty.
#[derive(Default)]
pub(crate) struct Sizes(HashMap<String, usize>);

impl Sizes {
    /// Adds a variable, and returns the size of its value once it is expanded with the variables before it.
    pub(crate) fn define(&mut self, name: &str, value: &str) -> usize {
        let size = self.of(value);
        self.0.insert(name.into(), size);
        size
    }

    pub(crate) fn of(&self, text: &str) -> usize {
        pieces(text).fold(0, |sum, piece| sum.saturating_add(self.of_piece(piece)))
    }

    pub(crate) fn of_piece(&self, piece: Piece) -> usize {
        match piece {
            Piece::Text(text) => text.len(),
            Piece::Reference(name) => self.0.get(name).copied().unwrap_or("$()".len() + name.len()),
        }
    }
}
