//! Calls a stand-in through the real transport, recording waits in place of taking them.

use std::sync::Mutex;
use std::time::Duration;

use inquest_models::*;
use inquest_net::Http;
use inquest_stand_in::Server;
use serde_json::json;

pub const KEY: &str = "sk-stand-in-0123456789";
pub const ANSWER: &str = r#"{"summary":"It rounds first.","maximum":0.5,"files":[{"path":"tax.py"}]}"#;

pub struct Caller {
    pub provider: Provider,
    pub settings: ProviderSettings,
    pub waits: Mutex<Vec<Duration>>,
    http: Http,
}

impl Transport for Caller {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        self.http.send(request).await
    }

    async fn send_streaming(
        &self,
        request: HttpRequest,
        receive: &mut (dyn FnMut(&[u8]) + Send),
    ) -> Result<HttpResponse, TransportError> {
        // A network may cut a response anywhere.
        self.http.send_streaming(request, &mut |bytes| bytes.chunks(3).for_each(&mut *receive)).await
    }

    async fn sleep(&self, duration: Duration) {
        self.waits.lock().unwrap().push(duration);
    }
}

impl Caller {
    pub fn new(provider: Provider, server: &Server) -> Self {
        Self::at(provider, server.url())
    }

    pub fn at(provider: Provider, url: String) -> Self {
        let api_key = provider.key_variable().map(|_| Secret::new(KEY.to_owned()));
        let settings = ProviderSettings { base_url: Some(url), api_key, ..ProviderSettings::default() };
        Self { provider, settings, waits: Mutex::default(), http: Http::default() }
    }

    pub fn with_key(mut self, key: &str) -> Self {
        self.settings.api_key = Some(Secret::new(key.to_owned()));
        self
    }

    pub fn endpoint(&self, model: &str) -> Endpoint {
        Endpoint::new(self.provider, &self.settings, model).unwrap()
    }

    pub async fn complete(&self, model: &str, request: &Request) -> Completion {
        complete(self, &self.endpoint(model), request).await
    }

    /// Asserts that a short question is answered, and returns how many requests that took.
    pub async fn answered(&self, model: &str) -> usize {
        let completion = self.complete(model, &request(100, 500)).await;
        assert_eq!(completion.result.as_deref(), Ok(ANSWER), "{:#?}", completion.attempts);
        completion.attempts.len()
    }

    /// The error that a short question ends in.
    pub async fn failure(&self, model: &str) -> Error {
        self.complete(model, &request(100, 500)).await.result.unwrap_err()
    }

    /// Asserts that a request is found too large without being repeated, that one of the suggested size is
    /// answered, and returns that size.
    pub async fn shrinks(&self, model: &str, tokens: u32) -> u32 {
        let completion = self.complete(model, &request(tokens, 1_000)).await;
        let Err(Error::TooLarge { fits, message }) = completion.result else { panic!("{completion:#?}") };
        assert!(completion.attempts.len() <= 1 && message.contains("INQUEST_CONTEXT_TOKENS"));
        assert_eq!(self.complete(model, &request(fits, 1_000)).await.result.as_deref(), Ok(ANSWER));
        fits
    }

    pub async fn check(&self, model: &str) -> Result<(), Error> {
        check(self, &self.endpoint(model)).await
    }
}

/// A request of this size by the client's estimate. One property has the name of a schema keyword.
pub fn request(tokens: u32, max_output_tokens: u32) -> Request {
    let file = json!({"type": "object", "properties": {"path": {"type": "string", "maxLength": 200}}});
    let schema = json!({"type": "object", "properties": {
        "summary": {"type": "string", "description": "One sentence."},
        "maximum": {"type": "number", "minimum": 0, "maximum": 1},
        "files": {"type": "array", "items": file, "maxItems": 3},
    }});
    Request {
        system: "Be brief.".into(),
        user: "ab ".repeat(tokens as usize - 3),
        schema: Some(schema),
        max_output_tokens,
    }
}

#[track_caller]
pub fn assert_says(error: &Error, phrases: &[&str]) {
    let message = error.to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}
