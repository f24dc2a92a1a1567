//! Whatever wakes a task polls each future that it joins, and the operator's main task joins many.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

/// The same future, but polled only when there is news for it.
pub fn apart<F: Future>(future: F) -> impl Future<Output = F::Output> {
    let mut alone = FuturesUnordered::from_iter([future]);
    async move { alone.select_next_some().await }
}
