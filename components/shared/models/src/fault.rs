//! Works out why a provider refused a request, from each of the ways in which they say so.

use serde_json::Value;

use crate::HttpResponse;
use crate::budget::Excess;
use crate::secret::Scrubber;

/// The figures that come with it cannot be used: the input's may be just the limit plus one.
const VLLM_OVERFLOW: &str = "context length is only";
const TOO_LARGE: [&str; 15] = [
    "exceed_context_size",
    "context_length_exceeded",
    "request too large",
    "prompt is too long",
    "maximum context length",
    "exceed context limit",
    "exceeds the context",
    "exceeds the available context",
    "longer than the context",
    "context the overflows",
    "reduce the length of the messages",
    "n_keep",
    "greater than the context length",
    "context size has been exceeded",
    VLLM_OVERFLOW,
];
const NO_CREDIT: [&str; 3] = ["insufficient_quota", "credit balance", "billing_error"];
const BAD_KEY: [&str; 4] = ["invalid_api_key", "authentication_error", "invalid api key", "valid api key"];
const NO_MODEL: [&str; 8] = [
    "not found",
    "not_found",
    "does not exist",
    "decommissioned",
    "invalid model",
    "unknown model",
    "required",
    "provide a model",
];
const SCHEMA_WORDS: [&str; 6] =
    ["response_format", "response format", "schema", "grammar", "json_object", "structured output"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    Key,
    Forbidden,
    Quota,
    Model,
    /// A redirect, a web page or a missing route: the base URL leads somewhere else.
    NotTheApi,
    RateLimit,
    Outage,
    TooLarge(Excess),
    /// Groq checked the model's JSON and returned the text that failed.
    InvalidJson(String),
    /// Something in the request is not accepted. Another shape of it may be.
    Rejected,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub cause: Cause,
    status: u16,
    /// In the server's words, so it may hold a key.
    message: String,
    /// The error's type, code, parameter and message, in lowercase.
    words: String,
}

impl Fault {
    /// Reads a response as JSON or as a fault. `body` is its JSON, if it is JSON.
    pub fn check_response(response: &HttpResponse, body: Option<Value>) -> Result<Value, Fault> {
        let status = response.status;
        if (300..400).contains(&status) {
            let target =
                response.header("location").and_then(|url| url.split('?').next()).unwrap_or("elsewhere");
            return Err(Self::not_the_api(status, &format!("a redirect to {target}, which is not followed")));
        }
        let succeeded = (200..300).contains(&status);
        let Some(body) = body else {
            let message = describe_text(&response.body);
            return Err(match status {
                // A proxy that loses its upstream can end a reply early and still call it a success.
                200..300 if response.body.trim().is_empty() || response.body.starts_with('{') => {
                    Self::read(status, 502, &"an incomplete reply".into())
                }
                200..300 => Self::not_the_api(status, &message),
                _ => Self::read(status, status, &message.into()),
            });
        };
        match error_within(&body) {
            Some(error) if succeeded => Err(Self::read(status, implied_status(&error), &error)),
            Some(error) => Err(Self::read(status, status, &error)),
            None if succeeded => Ok(body),
            None => Err(Self::read(status, status, &body)),
        }
    }

    pub fn not_the_api(status: u16, message: &str) -> Self {
        Self { cause: Cause::NotTheApi, status, message: message.to_owned(), words: String::new() }
    }

    /// `status` is what was sent, and `meant` is what it should have been. They differ for an error inside a 200.
    fn read(status: u16, meant: u16, error: &Value) -> Self {
        let upstream = upstream_error(error);
        let prefix = match error["metadata"]["provider_name"].as_str() {
            Some(provider) if upstream.is_some() => format!("{provider}: "),
            _ => String::new(),
        };
        let error = upstream.as_ref().unwrap_or(error);
        let message = [error, &error["message"], &error["detail"]]
            .into_iter()
            .find_map(Value::as_str)
            .map_or_else(|| error.to_string(), str::to_owned);
        let message = prefix + &message;
        let [kind, code, param] =
            ["type", "code", "param"].map(|key| error[key].as_str().unwrap_or_default());
        let words = format!("{kind} {code} {param} {message}").to_lowercase();
        let mut fault = Self { cause: Cause::Rejected, status, message, words };
        fault.cause = fault.diagnose(meant, error);
        fault
    }

    fn diagnose(&self, status: u16, error: &Value) -> Cause {
        if let Some(text) = error["failed_generation"].as_str() {
            return Cause::InvalidJson(text.to_owned());
        }
        let excess = self.excess(error);
        // Waiting cannot help a request that is larger than the whole allowance.
        let over_allowance = matches!(excess, Excess::PromptAndOutput { tokens, limit } if tokens > limit);
        match status {
            _ if status == 413 || over_allowance || self.mentions(&TOO_LARGE) => Cause::TooLarge(excess),
            _ if status == 401 || self.mentions(&BAD_KEY) => Cause::Key,
            _ if status == 402 || self.mentions(&NO_CREDIT) => Cause::Quota,
            429 => Cause::RateLimit,
            _ if self.mentions(&["json_validate_failed"]) => Cause::InvalidJson(String::new()),
            // llama.cpp and Ollama report a schema that they cannot compile as their own failure.
            400 | 422 | 500 | 501 if self.is_about_schema() => Cause::Rejected,
            400..500 if self.mentions(&["model"]) && self.mentions(&NO_MODEL) => Cause::Model,
            // OpenRouter answers 404 for a model that has no tool calls, and llama.cpp answers 500.
            404 | 500 | 501 if self.is_about_tools() => Cause::Rejected,
            403 => Cause::Forbidden,
            404 | 405 | 501 => Cause::NotTheApi,
            _ if self.is_about_system_role() => Cause::Rejected,
            408 | 409 | 498 | 500.. => Cause::Outage,
            _ => Cause::Rejected,
        }
    }

    fn excess(&self, error: &Value) -> Excess {
        if self.mentions(&[VLLM_OVERFLOW]) {
            return Excess::Unmeasured;
        }
        let field = |key: &str| error[key].as_u64().and_then(|number| u32::try_from(number).ok());
        let after = |labels: &[&str]| labels.iter().find_map(|label| number_after(&self.words, label));
        let limit = field("n_ctx").or_else(|| {
            after(&[
                "n_ctx: ",
                "n_ctx (",
                "context length is ",
                "limit of ",
                "limit ",
                "> ",
                "context size (",
            ])
        });
        let prompt = field("n_prompt_tokens").or_else(|| {
            after(&[
                "n_keep: ",
                "n_keep (",
                "resulted in ",
                "request has ",
                "too long: ",
                "context limit: ",
                "request (",
            ])
        });
        match (limit, prompt, after(&["requested "])) {
            (Some(limit), Some(tokens), _) => Excess::Prompt { tokens, limit },
            (Some(limit), None, Some(tokens)) => Excess::PromptAndOutput { tokens, limit },
            _ => Excess::Unmeasured,
        }
    }

    /// Whether the error holds any of these lowercase phrases.
    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    pub fn is_about_schema(&self) -> bool {
        self.mentions(&SCHEMA_WORDS)
    }

    pub fn is_about_tools(&self) -> bool {
        self.mentions(&["tool", "function call"])
    }

    pub fn is_about_system_role(&self) -> bool {
        self.mentions(&["system role", "support 'system'", "roles must alternate"])
    }

    /// The status and the server's words, fit to show.
    pub fn summary(&self, scrubber: &Scrubber) -> String {
        format!("HTTP {}: {}", self.status, scrubber.quote(&self.message).trim_end_matches('.'))
    }
}

fn error_within(body: &Value) -> Option<Value> {
    let places = [&body["error"], &body[0]["error"], &body["choices"][0]["error"]];
    let error = places
        .into_iter()
        .find(|error| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty()))?;
    // Ollama passes on llama.cpp's error as JSON inside a string.
    let inner = error.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    Some(inner.and_then(|inner| inner.get("error").cloned()).unwrap_or_else(|| error.clone()))
}

/// OpenRouter's own message says only that its provider failed. The cause is beside it, as prose or as JSON.
fn upstream_error(error: &Value) -> Option<Value> {
    let raw = match &error["metadata"]["raw"] {
        Value::String(text) if text.trim().is_empty() => return None,
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        object @ Value::Object(_) => object.clone(),
        _ => return None,
    };
    Some(error_within(&raw).unwrap_or(raw))
}

/// The status that an error inside a 200 should have had.
fn implied_status(error: &Value) -> u16 {
    let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
    code.filter(|code| (400..600).contains(code)).unwrap_or(match error["type"].as_str() {
        Some("server_error" | "api_error" | "overloaded_error" | "unavailable_error") => 500,
        Some("rate_limit_error") => 429,
        _ => 400,
    })
}

fn describe_text(body: &str) -> String {
    let body = body.trim();
    if body.is_empty() {
        return "an empty reply".to_owned();
    }
    if !body.starts_with('<') {
        return body.to_owned();
    }
    match body.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")) {
        Some((title, _)) => format!("an HTML page titled \"{}\"", title.trim()),
        None => "an HTML page".to_owned(),
    }
}

fn number_after(text: &str, label: &str) -> Option<u32> {
    text.split(label).skip(1).find_map(|rest| {
        let figures = rest.chars().take_while(|c| c.is_ascii_digit() || *c == ',');
        figures.filter(char::is_ascii_digit).collect::<String>().parse().ok()
    })
}
