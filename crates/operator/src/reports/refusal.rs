//! The server's errors, in the form of Kubernetes' own.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::token::Unreviewed;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Refusal {
    Forbidden(&'static str),
    NotFound(&'static str),
    /// The body has more than this many bytes.
    TooLarge(usize),
    TooFrequent,
    Invalid(String),
    Internal(String),
}

impl From<Unreviewed> for Refusal {
    fn from(error: Unreviewed) -> Self {
        tracing::debug!(cause = error.to_string(), "cannot review a token");
        Self::Internal(format!("cannot review the token: {error}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, reason, message) = match self {
            Self::Forbidden(message) => (StatusCode::FORBIDDEN, "Forbidden", message.into()),
            Self::NotFound(message) => (StatusCode::NOT_FOUND, "NotFound", message.into()),
            Self::TooFrequent => {
                (StatusCode::TOO_MANY_REQUESTS, "TooManyRequests", "a pod may report once a second".into())
            }
            Self::TooLarge(limit) => {
                let message = format!("a report may have at most {limit} bytes");
                (StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge", message)
            }
            Self::Invalid(message) => (StatusCode::UNPROCESSABLE_ENTITY, "Invalid", message),
            Self::Internal(message) => (StatusCode::INTERNAL_SERVER_ERROR, "InternalError", message),
        };
        let status = json!({"status": "Failure", "message": message, "reason": reason, "code": code.as_u16()});
        (code, Json(status)).into_response()
    }
}
