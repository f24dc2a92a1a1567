//! Edits the list of conditions.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::{ConditionType, TrainJobStatus};

pub(super) fn new(type_: ConditionType, value: bool, reason: &str, message: &str, now: Timestamp) -> Condition {
    Condition {
        type_: type_.as_ref().into(),
        status: if value { "True" } else { "False" }.into(),
        reason: reason.into(),
        message: message.into(),
        last_transition_time: Time(now),
        observed_generation: None,
    }
}

/// Adds or updates a condition. Its time moves only when its value does.
pub(super) fn set(status: &mut TrainJobStatus, new: Condition) {
    match status.conditions.iter_mut().find(|old| old.type_ == new.type_) {
        Some(old) if old.status == new.status => (old.reason, old.message) = (new.reason, new.message),
        Some(old) => *old = new,
        None => status.conditions.push(new),
    }
}

pub(super) fn remove(status: &mut TrainJobStatus, type_: ConditionType) {
    status.conditions.retain(|condition| condition.type_ != type_.as_ref());
}
