//! Leader election. Only the leader reconciles, while every replica serves the webhooks.

mod election;
mod leadership;

pub use self::election::Election;
pub use self::leadership::Leadership;
