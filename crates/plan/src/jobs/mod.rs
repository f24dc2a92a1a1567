//! The replicated jobs as a whole: which there must be, their sizes, their names, their network and their restarts.

pub(crate) mod attempts;
pub(crate) mod counts;
pub(crate) mod grace_period;
pub(crate) mod layout;
pub(crate) mod names;
pub(crate) mod network;
pub(crate) mod rejected_pods;
pub(crate) mod restarts;
mod slices;
pub(crate) mod unsupported;
