//! A task polls all the futures that it joins each time it wakes, and the operator's main task joins many.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

/// Wraps a future so that it is polled only when its own waker has fired.
pub fn apart<F: Future>(future: F) -> impl Future<Output = F::Output> {
    let mut alone = FuturesUnordered::from_iter([future]);
    async move { alone.select_next_some().await }
}
