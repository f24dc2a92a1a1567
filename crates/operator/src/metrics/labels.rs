//! The values of the metrics' labels.

/// How a reconcile ended. If it had several errors, the variant that is listed last counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    #[default]
    Ok,
    Conflict,
    Blocked,
    Error,
}

/// What a webhook answered.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum ReviewResult {
    Allowed,
    Refused,
    Error,
}

/// One of the admission webhooks.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    DefaultJob,
    ValidateJob,
    ValidateRuntime,
    ValidateSearch,
    NewPod,
    PodStatus,
}

/// One of the HTTP servers.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum ServerKind {
    Webhook,
    Reports,
    Metrics,
    Health,
}
