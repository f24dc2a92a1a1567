//! Keeps a panic over one object from ending the process for all jobs. The panic is still printed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures::FutureExt;

/// Returns `None` if `work` panics. This is safe because the operator's locks are not poisoned by a panic, and none is
/// held across a change that has several steps.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Returns `None` if the future panics, like [`contain`].
pub fn contain_async<T>(work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    AssertUnwindSafe(work).catch_unwind().map(Result::ok)
}
