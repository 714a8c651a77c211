//! An HTTP client that sends exactly the headers that it is given.

use std::io::{BufRead, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

/// Turns a test that would hang into one that fails.
pub const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Client {
    /// Such as `127.0.0.1:40123`.
    pub address: String,
    /// Sent with every request.
    pub token: Option<String>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    head: String,
    pub text: String,
}

impl Client {
    /// Sends a request, and leaves the reply to be read with [`Response::read`].
    pub fn begin(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> TcpStream {
        let mut head =
            format!("{method} {path} HTTP/1.1\r\nconnection: close\r\ncontent-length: {}\r\n", body.len());
        let bearer = self.token.as_ref().map(|token| format!("Bearer {token}"));
        let usual = [("host", Some(self.address.as_str())), ("authorization", bearer.as_deref())];
        let usual = usual.into_iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        for (name, value) in
            usual.filter_map(|(name, value)| Some((name, value?))).chain(headers.iter().copied())
        {
            head += &format!("{name}: {value}\r\n");
        }
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A server may refuse a long body, and close, before all of it is sent.
        stream.write_all(format!("{head}\r\n{body}").as_bytes()).ok();
        stream
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Response {
        Response::read(self.begin(method, path, headers, body))
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Response {
        self.send("POST", path, &[("content-type", "application/json")], &body.to_string())
    }
}

impl Response {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A refused body that was never read makes the connection end in a reset.
        stream.read_to_end(&mut bytes).ok();
        let split = bytes.windows(4).position(|end| end == b"\r\n\r\n").expect("the server sent no reply");
        let (head, mut rest) = (String::from_utf8(bytes[..split].to_vec()).unwrap(), &bytes[split + 4..]);
        let mut response = Self { status: head[9..12].parse().unwrap(), head, text: String::new() };
        let mut body = Vec::new();
        while response.header("transfer-encoding").is_some() && !rest.is_empty() {
            let mut size = String::new();
            rest.read_line(&mut size).unwrap();
            let size = usize::from_str_radix(size.trim(), 16).unwrap();
            body.extend(&rest[..size]);
            rest = &rest[size + 2..];
        }
        response.text = String::from_utf8([&body, rest].concat()).unwrap();
        response
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    /// The JSON of a success.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        serde_json::from_str(&self.text).unwrap()
    }

    /// The message of an error with this status.
    #[track_caller]
    pub fn refusal(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{self:?}");
        serde_json::from_str::<Value>(&self.text).unwrap()["detail"]["error"].as_str().unwrap().to_owned()
    }

    /// Each server-sent event's name and data.
    pub fn events(&self) -> Vec<(String, Value)> {
        let read = |event: &str| {
            let field = |name| event.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
            Some((
                field("event:").unwrap_or_default().to_owned(),
                serde_json::from_str(field("data:")?).ok()?,
            ))
        };
        self.text.split("\n\n").filter_map(read).collect()
    }
}
