//! The replicated jobs as a whole: which there must be, their sizes, their names and their network.

pub(crate) mod counts;
pub(crate) mod layout;
pub(crate) mod names;
pub(crate) mod network;
pub(crate) mod rejected_pods;
mod slices;
pub(crate) mod unsupported;
