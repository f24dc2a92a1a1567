//! A reason as a word.

use std::fmt::{self, Display};
use std::str::FromStr;

use arrayvec::ArrayString;
use strum::IntoEnumIterator;

use super::Reason;

const MAX_LENGTH: usize = 40;

/// The name of a reason that only the catalogue knows. It has a fixed size, so that a [`Reason`] can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReasonName(ArrayString<MAX_LENGTH>);

impl Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => formatter.pad(&name.0),
            listed => formatter.pad(listed.into()),
        }
    }
}

/// Any word of the right form parses, because a stored status may have it from another configuration or release.
impl FromStr for Reason {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(listed) = Self::iter().find(|reason| <&str>::from(reason) == text) {
            return Ok(listed);
        }
        let is_word =
            text.starts_with(|it: char| it.is_ascii_uppercase()) && text.chars().all(|it| it.is_ascii_alphanumeric());
        match ArrayString::from(text) {
            Ok(name) if is_word => Ok(Self::Named(ReasonName(name))),
            _ => Err(format!(
                "{text:?} is not a reason; write up to {MAX_LENGTH} letters and digits, as in LustreEvicted"
            )),
        }
    }
}
