//! What `ttl-after-finished` asks for.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::settings::{Settings, Timeout};
use trainyard_api::trainjob::TrainJobStatus;

/// When a job that is stored as finished is due to be deleted.
pub fn expires_at(stored: &TrainJobStatus, settings: &Settings) -> Option<Timestamp> {
    let Timeout::After(ttl) = settings.ttl_after_finished else { return None };
    if !stored.is_finished() {
        return None;
    }
    stored.completion_time.as_ref()?.0.checked_add(ttl).ok()
}
