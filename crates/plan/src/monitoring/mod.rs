//! What the pods need so that the operator can see their crashes and their progress.

pub(crate) mod line_ends;
pub(crate) mod probe;
pub(crate) mod reporting;
pub(crate) mod termination_message;
