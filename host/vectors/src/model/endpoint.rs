//! Gets embeddings from an OpenAI-compatible `/embeddings` endpoint.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, Response, StatusCode, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::http::{self, BlockingRuntime};
use super::prefixes::Prefixes;
use super::workload::{Embeddings, Workload};
use crate::{Error, cosine};

pub(super) const TEXTS_PER_REQUEST: usize = 32;
/// Within the token limit of hosted models, whatever the script.
const MAX_TEXT_BYTES: usize = 4000;
/// A server that refuses a text this short has some other complaint than its length.
const MIN_TEXT_BYTES: usize = 250;
const MAX_REPLY_BYTES: usize = 32 << 20;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

struct RetryPolicy {
    attempts: u32,
    per_attempt: Duration,
    longest_pause: Duration,
}

const FOR_A_QUESTION: RetryPolicy =
    RetryPolicy { attempts: 2, per_attempt: Duration::from_secs(5), longest_pause: Duration::from_secs(1) };
const IN_BULK: RetryPolicy = RetryPolicy {
    attempts: 5,
    per_attempt: Duration::from_secs(120),
    longest_pause: Duration::from_secs(60),
};

enum Failure {
    Transient { reason: String, retry_after: Option<Duration> },
    TooLarge(String),
    Permanent(String),
}

pub(super) struct Endpoint {
    url: Url,
    model: String,
    api_key: Option<String>,
    query_prefix: String,
    document_prefix: String,
    connection: OnceLock<Result<(Client, BlockingRuntime), String>>,
}

impl Endpoint {
    pub fn new(
        base_url: &str,
        model: &str,
        api_key: Option<&str>,
        prefixes: &Prefixes,
    ) -> Result<Endpoint, Error> {
        let failure = |reason| Error::Endpoint { url: http::printable(base_url), reason };
        let url = http::join(base_url, "embeddings").map_err(failure)?;
        if model.trim().is_empty() {
            return Err(failure("no model is named".to_owned()));
        }
        let api_key = api_key.map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned);
        let (query_prefix, document_prefix) = prefixes.for_model(model);
        Ok(Endpoint {
            url,
            model: model.to_owned(),
            api_key,
            query_prefix,
            document_prefix,
            connection: OnceLock::new(),
        })
    }

    pub fn id(&self) -> String {
        let id = format!("{} at {}", self.model, http::printable(self.url.as_str()));
        match (self.query_prefix.as_str(), self.document_prefix.as_str()) {
            ("", "") => id,
            (query, document) => format!("{id} after {query:?} and {document:?}"),
        }
    }

    pub fn embed(
        &self,
        texts: &[String],
        work: Workload,
        stop: &CancellationToken,
    ) -> Result<Embeddings, Error> {
        let connect =
            || Ok((http::client(&self.url, Policy::none(), IN_BULK.per_attempt)?, BlockingRuntime::new()?));
        let (client, runtime) =
            self.connection.get_or_init(connect).as_ref().map_err(|why| self.failure(why))?;
        let policy = if work == Workload::Bulk { &IN_BULK } else { &FOR_A_QUESTION };
        let prefix = if work == Workload::Bulk { &self.document_prefix } else { &self.query_prefix };
        let texts: &[String] = &Vec::from_iter(texts.iter().map(|text| format!("{prefix}{}", text.trim())));
        let mut vectors = Vec::new();
        let outcome = runtime.wait(async {
            tokio::select! {
                biased;
                () = stop.cancelled() => Ok(()),
                outcome = self.embed_all(client, texts, policy, &mut vectors) => outcome,
            }
        });
        outcome.map_err(|reason| self.failure(&reason))?;
        if vectors.iter().any(|vector| vector.len() != vectors[0].len()) {
            return Err(self.failure("it sent vectors of different sizes"));
        }
        let mut vectors: Embeddings = vectors.into_iter().map(Some).collect();
        vectors.resize(texts.len(), None);
        Ok(vectors)
    }

    /// Limits differ by server and are not published, so what is refused as too large is halved.
    async fn embed_all(
        &self,
        client: &Client,
        texts: &[String],
        policy: &RetryPolicy,
        vectors: &mut Vec<Vec<f32>>,
    ) -> Result<(), String> {
        let mut count = TEXTS_PER_REQUEST;
        let mut bytes = MAX_TEXT_BYTES;
        while vectors.len() < texts.len() {
            let batch: Vec<_> =
                texts[vectors.len()..].iter().take(count).map(|text| input(text, bytes)).collect();
            match self.request_with_retries(client, &batch, policy).await {
                Ok(embedded) => {
                    vectors.extend(embedded);
                    bytes = MAX_TEXT_BYTES;
                }
                Err(Failure::TooLarge(_)) if batch.len() > 1 => count = batch.len() / 2,
                Err(Failure::TooLarge(_)) if batch[0].len() > MIN_TEXT_BYTES => bytes = batch[0].len() / 2,
                Err(
                    Failure::TooLarge(reason)
                    | Failure::Permanent(reason)
                    | Failure::Transient { reason, .. },
                ) => {
                    return Err(reason);
                }
            }
        }
        Ok(())
    }

    async fn request_with_retries(
        &self,
        client: &Client,
        batch: &[&str],
        policy: &RetryPolicy,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        for attempt in 1..policy.attempts {
            match self.request(client, batch, policy.per_attempt).await {
                Err(Failure::Transient { retry_after, .. }) => {
                    let pause = retry_after.unwrap_or(FIRST_PAUSE * 3u32.pow(attempt - 1));
                    let pause = pause.min(policy.longest_pause);
                    tracing::debug!(
                        attempt,
                        wait_ms = pause.as_millis() as u64,
                        "asking the embeddings endpoint again"
                    );
                    sleep(pause).await;
                }
                outcome => return outcome,
            }
        }
        self.request(client, batch, policy.per_attempt).await
    }

    async fn request(
        &self,
        client: &Client,
        batch: &[&str],
        limit: Duration,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        let body = json!({"model": self.model, "input": batch}).to_string();
        let mut request = client.post(self.url.clone()).header("content-type", "application/json");
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let response = request.timeout(limit).body(body).send().await.map_err(broken)?;
        let status = response.status();
        let retry_after =
            response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let body = read_body(response).await?;
        if !status.is_success() {
            return Err(refusal(status, &body, retry_after.map(Duration::from_secs)));
        }
        parse_reply(&body, batch.len()).map_err(Failure::Permanent)
    }

    /// Servers echo the key that they refuse. It goes before the reason is shortened, which could split it.
    fn failure(&self, reason: &str) -> Error {
        let secrets =
            [self.api_key.as_deref(), self.url.password(), self.url.query().filter(|q| !q.is_empty())];
        let reason =
            secrets.into_iter().flatten().fold(reason.to_owned(), |text, s| text.replace(s, http::HIDDEN));
        let reason: String = reason.chars().map(|c| if c.is_control() { ' ' } else { c }).take(300).collect();
        let reason = reason.trim_end_matches(['.', ':', ' ']).to_owned();
        Error::Endpoint { url: http::printable(self.url.as_str()), reason }
    }
}

/// Servers refuse an empty text, and the whole batch with it.
fn input(text: &str, bytes: usize) -> &str {
    let text = text.trim();
    if text.is_empty() { "empty" } else { &text[..text.floor_char_boundary(bytes)] }
}

fn broken(error: reqwest::Error) -> Failure {
    if error.is_builder() {
        return Failure::Permanent("the key has characters that a header cannot carry".to_owned());
    }
    Failure::Transient { reason: http::cause(error), retry_after: None }
}

async fn read_body(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(Failure::Permanent(format!("its reply is over {} MiB", MAX_REPLY_BYTES >> 20)));
        }
    }
    Ok(body)
}

fn refusal(status: StatusCode, body: &[u8], retry_after: Option<Duration>) -> Failure {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let message =
        ["/error/message", "/error", "/message"].iter().find_map(|path| json.pointer(path)?.as_str());
    let message = message.map_or_else(|| String::from_utf8_lossy(body), Into::into);
    let lowercase = message.to_lowercase();
    let about_size = ["too large", "too long", "context length", "tokens", "batch size"]
        .iter()
        .any(|words| lowercase.contains(words));
    let reason = format!("it answered {status}: {message}");
    match status.as_u16() {
        413 => Failure::TooLarge(reason),
        400 | 422 | 500 if about_size => Failure::TooLarge(reason),
        408 | 429 | 500.. => Failure::Transient { reason, retry_after },
        _ => Failure::Permanent(reason),
    }
}

#[derive(Deserialize)]
struct EmbeddingsResponse {
    data: Vec<IndexedEmbedding>,
}

#[derive(Deserialize)]
struct IndexedEmbedding {
    /// Servers built on protocol buffers leave out a zero.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

fn parse_reply(body: &[u8], expected: usize) -> Result<Vec<Vec<f32>>, String> {
    let EmbeddingsResponse { mut data } = serde_json::from_slice(body)
        .map_err(|error| format!("its reply is not a list of embeddings ({error})"))?;
    if data.len() != expected {
        return Err(format!("it sent {} vectors for {expected} texts", data.len()));
    }
    data.sort_by_key(|item| item.index);
    if !data.iter().map(|item| item.index).eq(0..expected) {
        return Err("its reply repeats or skips an index".to_owned());
    }
    let vectors: Option<_> = data.into_iter().map(|item| cosine::unit(item.embedding)).collect();
    vectors.ok_or_else(|| "it sent a vector that is empty, zero or not finite".to_owned())
}
