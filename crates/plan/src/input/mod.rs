//! Reads the inputs: the role of each replicated job, the settings, and where each field was written.

pub(crate) mod cluster;
pub(crate) mod mesh;
pub(crate) mod role;
pub(crate) mod settings;
pub(crate) mod sources;
