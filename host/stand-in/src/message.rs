//! What a stand-in receives, and what it answers.

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// With its query, if it has one.
    pub path: String,
    /// Names are lowercase.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Received {
    /// The body as JSON, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

#[derive(Clone, Debug)]
pub struct Reply(pub(crate) Action);

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Respond { status: u16, headers: Vec<(String, String)>, body: String },
    HangUp,
    Stall,
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self::typed(status, "application/json", body.to_string())
    }

    pub fn text(status: u16, body: &str) -> Self {
        Self::typed(status, "text/plain; charset=utf-8", body.to_owned())
    }

    /// A successful chat completion, as OpenAI writes one. It gives no token counts.
    pub fn chat(content: &str) -> Self {
        let choice = json!({"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"});
        Self::json(200, json!({"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice]}))
    }

    /// Closes the connection without a response.
    pub fn hang_up() -> Self {
        Self(Action::HangUp)
    }

    /// Sends nothing until the client gives up. [`crate::Server::wait_until_abandoned`] sees it do so.
    pub fn stall() -> Self {
        Self(Action::Stall)
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        if let Action::Respond { headers, .. } = &mut self.0 {
            headers.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    fn typed(status: u16, content_type: &str, body: String) -> Self {
        Self(Action::Respond { status, headers: Vec::new(), body }).with_header("content-type", content_type)
    }
}
