//! The error of a request to the API server.

use std::time::Duration;

use kube::core::Status;

/// Why a call to the API server failed.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The server refused the request.
    #[error("{}", .0.message)]
    Answer(Box<Status>),
    /// The server was not reached, or its answer does not parse.
    #[error("{0:#}")]
    Transport(anyhow::Error),
    /// The server was silent for this long.
    #[error("the API server did not answer within {0:?}")]
    Timeout(Duration),
}

impl CallError {
    pub(crate) fn code(&self) -> Option<u16> {
        if let Self::Answer(status) = self { Some(status.code) } else { None }
    }

    /// This is narrower than [`Self::is_conflict`], since a create can also meet a conflict in a quota's count.
    pub fn is_already_exists(&self) -> bool {
        matches!(self, Self::Answer(status) if status.reason == "AlreadyExists")
    }

    pub(crate) fn is_not_found(&self) -> bool {
        self.code() == Some(404)
    }

    /// Whether the object exists already, or has changed since it was read.
    pub(crate) fn is_conflict(&self) -> bool {
        self.code() == Some(409)
    }
}

impl From<kube::Error> for CallError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Answer(status),
            other => Self::Transport(other.into()),
        }
    }
}
