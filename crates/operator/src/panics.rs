//! Keeps a panic over one object from ending the process for all jobs. The panic itself is printed as ever.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures::FutureExt;

/// `None` after a panic. The locks here are not poisoned, and none is held across a change that has several steps.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// As [`contain`], for a future.
pub fn contain_async<T>(work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    AssertUnwindSafe(work).catch_unwind().map(Result::ok)
}
