//! Bounds the time and the memory that reviews take.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};

use axum::Extension;
use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::server::{Peer, REQUEST_TIMEOUT};

/// The API server takes objects of 3 MiB, and the review of an update holds two.
pub(super) const MAX_BODY_BYTES: u32 = 8 << 20;
/// Bodies up to this size are not counted, so that large reviews do not keep the usual ones waiting.
const SMALL_BODY_BYTES: u32 = 128 << 10;
/// All larger bodies together may take this much memory.
const TOTAL_BYTES: usize = 64 << 20;

pub(super) struct Budget {
    total: Semaphore,
    /// Each address has room for one body of the largest size, so a slow client holds up only itself.
    shares: Mutex<HashMap<IpAddr, Weak<Semaphore>>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { total: Semaphore::new(TOTAL_BYTES), shares: Mutex::default() }
    }
}

impl Budget {
    fn share_of(&self, client: IpAddr) -> Arc<Semaphore> {
        let mut shares = self.shares.lock();
        shares.retain(|_, share| share.strong_count() > 0);
        shares.get(&client).and_then(Weak::upgrade).unwrap_or_else(|| {
            let share = Arc::new(Semaphore::new(MAX_BODY_BYTES as usize));
            shares.insert(client, Arc::downgrade(&share));
            share
        })
    }
}

pub(super) async fn enforce(
    State(budget): State<Arc<Budget>>,
    Extension(Peer(client)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let size = request.body().size_hint().upper().map_or(Ok(MAX_BODY_BYTES), u32::try_from);
    let Ok(size @ ..=MAX_BODY_BYTES) = size else {
        let message = format!("a review may have at most {MAX_BODY_BYTES} bytes");
        return (StatusCode::PAYLOAD_TOO_LARGE, message).into_response();
    };
    let answer = async {
        if size <= SMALL_BODY_BYTES {
            return next.run(request).await;
        }
        let _room = (budget.share_of(client).acquire_many_owned(size).await, budget.total.acquire_many(size).await);
        next.run(request).await
    };
    tokio::time::timeout(REQUEST_TIMEOUT, answer).await.unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response())
}
