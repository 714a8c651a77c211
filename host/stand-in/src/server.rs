//! Serves each connection on its own thread, and remembers what arrived.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use crate::message::Action;
use crate::{Received, Reply};

/// Turns a test that would hang into one that fails.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A server on a free port of 127.0.0.1. It stops listening when it is dropped.
pub struct Server {
    address: SocketAddr,
    journal: Arc<Journal>,
}

#[derive(Default)]
struct Journal {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    received: Vec<Received>,
    abandoned: bool,
    stopped: bool,
}

impl Journal {
    fn read(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it holds the journal")
    }

    fn write(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.read());
        self.changed.notify_all();
    }

    fn wait_until(&self, what: &str, done: impl Fn(&State) -> bool) {
        let waited = self.changed.wait_timeout_while(self.read(), LONGEST_WAIT, |state| !done(state));
        let in_time = waited.is_ok_and(|(_, wait)| !wait.timed_out());
        assert!(in_time, "the stand-in never saw {what}");
    }
}

impl Server {
    pub fn start(handler: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("loopback has a free port");
        let address = listener.local_addr().expect("a bound socket has an address");
        let server = Self { address, journal: Arc::default() };
        let journal = server.journal.clone();
        let handler = Arc::new(handler);
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !journal.read().stopped).flatten() {
                let journal = journal.clone();
                let handler = handler.clone();
                // A client may leave at any point, so an error here is not the test's failure.
                thread::spawn(move || serve(&stream, &journal, &*handler).ok());
            }
        });
        server
    }

    /// Such as `http://127.0.0.1:40123`, with no trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every request so far, the oldest first.
    pub fn received(&self) -> Vec<Received> {
        self.journal.read().received.clone()
    }

    /// Blocks until this many requests have arrived.
    pub fn wait_for_requests(&self, count: usize) {
        self.journal.wait_until("enough requests", |state| state.received.len() >= count);
    }

    /// Blocks until a client has closed a connection that was given [`Reply::stall`].
    pub fn wait_until_abandoned(&self) {
        self.journal.wait_until("the client leave", |state| state.abandoned);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.journal.write(|state| state.stopped = true);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: &TcpStream, journal: &Journal, handler: &impl Fn(&Received) -> Reply) -> io::Result<()> {
    let request = receive(stream)?;
    journal.write(|state| state.received.push(request.clone()));
    match handler(&request).0 {
        Action::Respond { status, headers, body } => {
            let headers: String =
                headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status} \r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n"
            );
            stream.write_all((head + &body).as_bytes())
        }
        Action::HangUp => Ok(()),
        Action::Stall => {
            let left = io::copy(&mut stream, &mut io::sink());
            journal.write(|state| state.abandoned = true);
            left.map(drop)
        }
    }
}

fn receive(stream: &TcpStream) -> io::Result<Received> {
    let mut reader = BufReader::new(stream);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(io::Error::other)?;
    let pair = |header: &httparse::Header| {
        (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into())
    };
    let mut request = Received {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: parsed.path.unwrap_or_default().to_owned(),
        headers: parsed.headers.iter().map(pair).collect(),
        body: String::new(),
    };
    request.body = receive_body(&mut reader, &request)?;
    Ok(request)
}

fn receive_body(reader: &mut impl BufRead, request: &Received) -> io::Result<String> {
    let mut body = Vec::new();
    if request.header("transfer-encoding") == Some("chunked") {
        loop {
            let mut line = String::new();
            reader.read_line(&mut line)?;
            let size = u64::from_str_radix(line.trim(), 16).map_err(io::Error::other)?;
            reader.take(size).read_to_end(&mut body)?;
            reader.read_line(&mut line)?;
            if size == 0 {
                break;
            }
        }
    } else if let Some(length) = request.header("content-length") {
        reader.take(length.parse().map_err(io::Error::other)?).read_to_end(&mut body)?;
    }
    String::from_utf8(body).map_err(io::Error::other)
}
