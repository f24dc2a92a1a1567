//! A second thread, for the webhooks. A user waits for each review, so reviews must not queue behind reconciles.

use std::{io, thread};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// This equals the main thread's stack, since both threads render jobs.
const STACK_BYTES: usize = 8 << 20;

/// Dropping this ends the thread, and closes the connections to the API server that its tasks have opened.
pub struct SideThread {
    pub runtime: Handle,
    _alive: oneshot::Sender<()>,
}

impl SideThread {
    pub fn start() -> io::Result<Self> {
        let (runtime, (alive, dropped)) = (Builder::new_current_thread().enable_all().build()?, oneshot::channel());
        let handle = runtime.handle().clone();
        thread::Builder::new()
            .name("webhooks".into())
            .stack_size(STACK_BYTES)
            .spawn(move || runtime.block_on(dropped))?;
        Ok(Self { runtime: handle, _alive: alive })
    }
}
