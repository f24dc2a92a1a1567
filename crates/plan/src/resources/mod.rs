//! Requests, limits and device claims, and the hardware that they add up to.

pub(crate) mod claims;
pub(crate) mod hardware;
pub(crate) mod requirements;
pub(crate) mod sdk_limits;
