//! A user's own way to the API server, which a test can cut.

use std::fs;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use crate::{Json, User, parse};

/// Passes connections on until the tests end.
pub struct Relay(Arc<Mutex<State>>);

struct State {
    connections: Vec<TcpStream>,
    /// All connections are cut once the user has sent this many more bytes.
    bytes_left: usize,
}

impl State {
    fn cut(&mut self) {
        self.bytes_left = 0;
        for connection in self.connections.drain(..) {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }
}

impl User<'_> {
    /// The user's later commands go through it.
    pub fn through_relay(&self) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (field, kubeconfig) = ("clusters.0.cluster.server", parse(&fs::read_to_string(&self.kubeconfig).unwrap()));
        let server = kubeconfig.text(field).trim_start_matches("https://").to_owned();
        let relayed = kubeconfig.with(field, &format!("https://{}", listener.local_addr().unwrap()));
        fs::write(&self.kubeconfig, relayed.to_string()).unwrap();
        let state = Arc::new(Mutex::new(State { connections: Vec::new(), bytes_left: usize::MAX }));
        let shared = Arc::clone(&state);
        thread::spawn(move || listener.incoming().flatten().for_each(|user| drop(connect(user, &server, &shared))));
        Relay(state)
    }
}

fn connect(mut user: TcpStream, server: &str, state: &Arc<Mutex<State>>) -> io::Result<()> {
    let mut server = TcpStream::connect(server)?;
    let (mut from_server, mut to_user, state) = (server.try_clone()?, user.try_clone()?, Arc::clone(state));
    state.lock().connections.extend([server.try_clone()?, user.try_clone()?]);
    thread::spawn(move || (io::copy(&mut from_server, &mut to_user), to_user.shutdown(Shutdown::Both)));
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = user.read(&mut buffer) {
            let mut state = state.lock();
            let Some(left) = state.bytes_left.checked_sub(length) else { return state.cut() };
            state.bytes_left = left;
            drop(state);
            let _ = server.write_all(&buffer[..length]);
        }
        let _ = server.shutdown(Shutdown::Both);
    });
    Ok(())
}

impl Relay {
    /// Cuts all connections, and lets no new one work.
    pub fn cut(&self) {
        self.0.lock().cut();
    }

    /// Does that once the user has sent this many more bytes.
    pub fn cut_after(&self, bytes: usize) {
        self.0.lock().bytes_left = bytes;
    }

    /// Lets connections work again.
    pub fn mend(&self) {
        self.cut_after(usize::MAX);
    }
}
