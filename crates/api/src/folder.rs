//! How a folder gets into a job's pods: as a `.tar.gz` archive, cut into Secrets that the job owns.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

/// Where the training container has the folder. It is also its working directory.
pub const DIRECTORY: &str = "/trainyard/folder";
/// The type of the Secrets.
pub const SECRET_TYPE: &str = "trainyard.dev/folder";
/// The key of each Secret's part of the archive.
pub const KEY: &str = "part";
/// A folder has at most this many Secrets.
pub const MAX_PARTS: usize = 64;
/// A job does not start while it has this annotation. The job is made before its Secrets, so that they have an owner
/// from the start.
pub const SENDING_ANNOTATION: &str = "submit.trainyard.dev/sending";
/// What a job with that annotation says.
pub const SENDING_MESSAGE: &str = "`trainyard submit` has not finished sending the folder";

/// True while the job waits for its folder.
pub fn is_being_sent(job: &ObjectMeta) -> bool {
    job.annotations.as_ref().is_some_and(|annotations| annotations.contains_key(SENDING_ANNOTATION))
}
