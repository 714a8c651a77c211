//! Whatever a provider sends becomes an object that fits the schema, or an error with no key in it.
#![no_main]

use std::time::Duration;

use futures_util::FutureExt;
use inquest_models::{
    Endpoint, HttpRequest, HttpResponse, Provider, ProviderSettings, Request, Secret, Transport,
    TransportError, complete,
};
use serde_json::{Value, json};

const KEY: &str = "key-0123456789abcdef";

/// Gives one response to every request.
struct Parrot(u16, String);

impl Transport for Parrot {
    async fn send(&self, _: HttpRequest) -> Result<HttpResponse, TransportError> {
        Ok(HttpResponse { status: self.0, headers: Vec::new(), body: self.1.clone() })
    }

    async fn sleep(&self, _: Duration) {}
}

fn check(provider: Provider, status: u16, body: String) {
    let claim = json!({ "type": "object", "properties": {
        "quote": { "type": "string" }, "line": { "type": "integer" }, "sure": { "type": "boolean" },
        "level": { "type": "string", "enum": ["low", "high"] },
    }});
    let schema = json!({ "type": "object", "properties": {
        "claims": { "type": "array", "items": claim }, "hint": { "type": "number" },
    }});
    let settings = ProviderSettings {
        base_url: Some("http://models.invalid".to_owned()),
        api_key: Some(Secret::new(KEY.to_owned())),
        ..ProviderSettings::default()
    };
    let endpoint = Endpoint::new(provider, &settings, "tiny").expect("the settings are whole");
    let request =
        Request { system: String::new(), user: "Why?".into(), schema: Some(schema), max_output_tokens: 500 };
    let completion =
        complete(&Parrot(status, body), &endpoint, &request).now_or_never().expect("nothing waits");
    match completion.result {
        Ok(text) => {
            let object: Value = serde_json::from_str(&text).expect("a reply is JSON");
            assert!(object["hint"].is_number() || object.get("hint").is_none(), "{object}");
            for claim in object["claims"].as_array().expect("a list is never missing") {
                assert!(claim["quote"].is_string(), "{object}");
                assert!(claim.get("level").is_none_or(|level| level == "low" || level == "high"), "{object}");
            }
        }
        Err(error) => {
            let message = error.to_string();
            assert!(!message.contains(KEY) && !message.contains(char::is_control), "{message:?}");
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for finish_reason in ["stop", "length"] {
        let body = json!({ "choices": [{ "message": { "content": text }, "finish_reason": finish_reason }] });
        check(Provider::OpenAiCompatible, 200, body.to_string());
    }
    for provider in [Provider::Groq, Provider::Anthropic, Provider::Ollama] {
        for status in [200, 400, 429] {
            check(provider, status, text.to_owned());
        }
    }
});
