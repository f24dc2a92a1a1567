//! What the status keeps of an attempt that starts in pods which exist already.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::schema::atomic;

/// What the pods of one Job are to run. They take their orders from this, so each is stored before it is carried out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Launch {
    /// The Job whose pods these are.
    #[serde(rename = "jobUID")]
    pub job_uid: String,
    /// The attempt's number.
    pub attempt: i32,
    /// When the attempt was ordered. This is absent for one that began with its pods.
    pub start_time: Option<Time>,
    /// Why the attempt before it ended. This is absent for the first in these pods.
    pub message: Option<String>,
    /// True if the ranks of the attempt before get SIGTERM and the grace period, and false if they are killed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_graceful: bool,
    /// The pods that train in an elastic job, in the order of their ranks. It is empty while the job waits.
    #[schemars(transform = atomic)]
    pub pods: Option<Vec<String>>,
    /// The IP address of the first of those pods.
    pub address: Option<String>,
    /// When it was decided that the attempt's failure needs new pods.
    pub exit_time: Option<Time>,
}

impl Launch {
    /// The pods that train, while the job is elastic and goes on in these pods.
    pub fn members(&self) -> Option<&[String]> {
        self.pods.as_deref().filter(|_| self.exit_time.is_none())
    }
}
