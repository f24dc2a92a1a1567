//! A second thread, for the webhooks. A user waits for each review, so none waits for the reconciles.

use std::{io, thread};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// As the main thread's, since both render jobs.
const STACK_BYTES: usize = 8 << 20;

/// It ends when this is dropped, and so do the connections to the API server that its tasks have opened.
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
