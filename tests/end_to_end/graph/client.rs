//! A bare MCP client, which takes every line that it is sent for a message.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::user::User;

pub struct Client {
    input: Box<dyn Write>,
    output: BufReader<Box<dyn Read>>,
    server: Option<Child>,
    sent: u64,
    pub instructions: String,
    pub notifications: Vec<Value>,
}

impl Client {
    pub fn start(user: &User, flags: &[&str]) -> Self {
        let mut command = user.command(&[&["mcp", "--no-vectors"], flags].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self::over(server.stdin.take().unwrap(), server.stdout.take().unwrap());
        client.server = Some(server);
        client
    }

    pub fn over(input: impl Write + 'static, output: impl Read + 'static) -> Self {
        let (input, output): (Box<dyn Write>, Box<dyn Read>) = (Box::new(input), Box::new(output));
        let (output, instructions, notifications) = (BufReader::new(output), String::new(), Vec::new());
        let mut client = Self { input, output, server: None, sent: 0, instructions, notifications };
        let about = json!({ "name": "test", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about });
        client.instructions =
            client.request("initialize", hello)["result"]["instructions"].as_str().unwrap().into();
        client.write(json!({ "method": "notifications/initialized" }));
        client
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// Returns its id, and does not wait for the reply.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.sent += 1;
        self.write(json!({ "id": self.sent, "method": method, "params": params }));
        self.sent
    }

    pub fn cancel(&mut self, id: u64) {
        self.write(json!({ "method": "notifications/cancelled", "params": { "requestId": id } }));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            let message: Value =
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not protocol: {line:?}"));
            if message["id"] == id {
                return message;
            }
            self.notifications.push(message);
        }
    }

    pub fn tools(&mut self) -> Value {
        self.request("tools/list", json!({}))["result"]["tools"].clone()
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, fails: bool) -> String {
        let reply = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert_eq!(reply["result"]["isError"], fails, "{reply}");
        reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)
    }
}

impl Drop for Client {
    /// Closing its input is how a server is told to end.
    fn drop(&mut self) {
        self.input = Box::new(std::io::sink());
        if let Some(server) = &mut self.server {
            assert!(server.wait().unwrap().success() || std::thread::panicking());
        }
    }
}
