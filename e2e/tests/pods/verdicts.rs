//! The cause that a job is given for what its pods did.
