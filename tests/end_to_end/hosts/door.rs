//! A port on loopback that a test can stall and shut, in front of git or of PostgreSQL.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Open,
    /// Connections stay, and nothing passes.
    Stalled,
    /// Connections are ended, old and new.
    Shut,
}

#[derive(Clone)]
pub struct Door {
    pub address: String,
    inside: Arc<(Mutex<Inside>, Condvar)>,
}

#[derive(Default)]
struct Inside {
    state: State,
    arrivals: usize,
    relayed: Vec<TcpStream>,
}

impl Door {
    /// Serves the repositories under `folder` with git's own protocol.
    pub fn to_git(folder: PathBuf) -> Self {
        Self::start(move |_, client| {
            let end = || Stdio::from(OwnedFd::from(client.try_clone().unwrap()));
            let mut git = Command::new("git");
            git.args(["daemon", "--inetd", "--export-all", "--log-destination=none"]);
            git.arg(format!("--base-path={}", folder.display()));
            git.stdin(end()).stdout(end()).status().unwrap();
        })
    }

    pub fn to_address(address: String) -> Self {
        Self::start(move |door, client| {
            let server = TcpStream::connect(&address).unwrap();
            door.inside.0.lock().unwrap().relayed.push(client.try_clone().unwrap());
            thread::scope(|scope| {
                scope.spawn(|| door.relay(&client, &server));
                door.relay(&server, &client);
            });
        })
    }

    pub fn set(&self, state: State) {
        let mut inside = self.inside.0.lock().unwrap();
        inside.state = state;
        if state == State::Shut {
            inside.relayed.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        }
        self.inside.1.notify_all();
    }

    /// How many connections have been made.
    pub fn arrivals(&self) -> usize {
        self.inside.0.lock().unwrap().arrivals
    }

    fn start(serve: impl Fn(&Door, TcpStream) + Clone + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let door = Self { address: listener.local_addr().unwrap().to_string(), inside: Arc::default() };
        let shared = door.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                shared.inside.0.lock().unwrap().arrivals += 1;
                let (door, serve) = (shared.clone(), serve.clone());
                thread::spawn(move || door.lets_through().then(|| serve(&door, client)));
            }
        });
        door
    }

    fn lets_through(&self) -> bool {
        let (inside, changed) = &*self.inside;
        let inside = changed.wait_while(inside.lock().unwrap(), |inside| inside.state == State::Stalled);
        inside.unwrap().state == State::Open
    }

    fn relay(&self, mut from: &TcpStream, mut to: &TcpStream) {
        let mut buffer = [0; 16_384];
        to.set_nodelay(true).ok();
        while let Ok(count @ 1..) = from.read(&mut buffer)
            && self.lets_through()
            && to.write_all(&buffer[..count]).is_ok()
        {}
        to.shutdown(Shutdown::Both).ok();
    }
}
