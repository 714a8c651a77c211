//! A transport that plays back responses, and records requests and waits.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use inquest_models::*;
use serde_json::{Value, json};

pub type Step = Result<HttpResponse, TransportError>;

#[derive(Default)]
struct Script {
    steps: Mutex<VecDeque<Step>>,
    sent: Mutex<Vec<HttpRequest>>,
    waits: Mutex<Vec<f64>>,
}

impl Transport for Script {
    async fn send(&self, request: HttpRequest) -> Step {
        self.sent.lock().unwrap().push(request);
        self.steps.lock().unwrap().pop_front().expect("more requests than the script allows")
    }

    async fn sleep(&self, duration: Duration) {
        self.waits.lock().unwrap().push(duration.as_secs_f64());
    }
}

pub struct Run {
    pub completion: Completion,
    pub sent: Vec<HttpRequest>,
    /// In seconds.
    pub waits: Vec<f64>,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(self.completion.result.as_ref().unwrap()).unwrap()
    }

    pub fn error(&self) -> String {
        self.completion.result.as_ref().unwrap_err().to_string()
    }
}

/// Plays a script, all of which must be used.
pub fn play(endpoint: &Endpoint, schema: Option<Value>, steps: impl IntoIterator<Item = Step>) -> Run {
    fn sendable<F: Future + Send>(future: F) -> F {
        future
    }
    let script = Script { steps: Mutex::new(steps.into_iter().collect()), ..Script::default() };
    let request = Request { system: "Be brief.".into(), user: "Why?".into(), schema, max_output_tokens: 500 };
    let poll =
        pin!(sendable(complete(&script, endpoint, &request))).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(completion) = poll else { panic!("a script never waits") };
    assert!(script.steps.lock().unwrap().is_empty(), "fewer requests than scripted: {completion:?}");
    Run { completion, sent: script.sent.into_inner().unwrap(), waits: script.waits.into_inner().unwrap() }
}

pub fn settings(base_url: &str, key: &str) -> ProviderSettings {
    let api_key = Some(Secret::new(key.to_owned()));
    ProviderSettings { base_url: Some(base_url.to_owned()), api_key, ..ProviderSettings::default() }
}

pub fn compatible(key: &str) -> Endpoint {
    Endpoint::new(Provider::OpenAiCompatible, &settings("http://models.invalid/v1", key), "tiny").unwrap()
}

pub fn response(status: u16, headers: &[(&str, &str)], body: impl ToString) -> Step {
    let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Ok(HttpResponse { status, headers, body: body.to_string() })
}

pub fn choice(message: Value, finish_reason: &str) -> Step {
    response(200, &[], json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

pub fn says(content: &str) -> Step {
    choice(json!({"content": content}), "stop")
}
