//! Gets evidence from `inquest serve`, and keeps each reply on disk if `FIT_CACHE` names a folder.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use inquest_pipeline::capability::{CallResult, Gate, Lookup, Services};
use inquest_pipeline::edge::{LeasedSnapshots, LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::{Broker, Span};
use inquest_sdk::history::{Authorship, ChangeList, Event, Extent, Story};
use inquest_sdk::map::{Listing, Part, Request};
use inquest_sdk::{
    Evidence, GraphTool, Host, LogLevel, ModelError, Prompt, Provenance, Query, Relations, TokenBudget,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const NO_MODEL: &str = "the fitted models are for answers with no model and no outside graph";

#[derive(Clone)]
pub struct Server {
    url: String,
    token: String,
    agent: ureq::Agent,
    cache: Option<PathBuf>,
}

impl Server {
    pub fn new(url: &str) -> Result<Self> {
        let token = std::env::var("INQUEST_TOKEN").context("set INQUEST_TOKEN to the server's")?;
        Ok(Self {
            url: url.to_owned(),
            token,
            agent: ureq::agent(),
            cache: std::env::var_os("FIT_CACHE").map(PathBuf::from),
        })
    }

    fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        let body = serde_json::to_string(body)?;
        let key = xxhash_rust::xxh3::xxh3_128(body.as_bytes());
        let file = self.cache.as_ref().map(|folder| folder.join(format!("{key:032x}")));
        if let Some(kept) = file.as_ref().and_then(|file| std::fs::read(file).ok()) {
            return Ok(serde_json::from_slice(&kept)?);
        }
        let request =
            self.agent.post(format!("{}/api/evidence/{route}", self.url)).content_type("application/json");
        let reply = request
            .header("authorization", format!("Bearer {}", self.token))
            .send(&body)?
            .into_body()
            .read_to_vec()?;
        file.map(|file| std::fs::write(file, &reply)).transpose()?;
        Ok(serde_json::from_slice(&reply)?)
    }

    pub fn open(&self, question: &OpenQuestion) -> Result<OpenedQuestion> {
        self.post("open", question)
    }

    pub fn host(&self, pin: &LeasedSnapshots, broker: Broker) -> ServedHost {
        ServedHost(RefCell::new(Gate {
            broker,
            services: Arc::new(Leased { server: self.clone(), pin: pin.clone() }),
        }))
    }
}

struct Leased {
    server: Server,
    pin: LeasedSnapshots,
}

#[async_trait]
impl Services for Leased {
    fn budget(&self) -> TokenBudget {
        TokenBudget { input: 0, output: 0 }
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        ModelCall::new(String::new(), self.budget(), prompt).unavailable(NO_MODEL.to_owned())
    }

    async fn look_up(&self, lookup: Lookup) -> Result<Value, String> {
        let request = LookupRequest { pin: self.pin.clone(), lookup };
        let reply: LookedUp = self.server.post("look-up", &request).map_err(|error| format!("{error:#}"))?;
        reply.error.map_or(Ok(reply.value), Err)
    }
}

/// What a native agent reaches the server through.
pub struct ServedHost(RefCell<Gate>);

impl ServedHost {
    pub fn into_broker(self) -> Broker {
        self.0.into_inner().broker
    }

    fn call<T>(&self, call: impl AsyncFnOnce(&mut Gate) -> CallResult<T>) -> Result<T, String> {
        pollster::block_on(call(&mut self.0.borrow_mut())).map_err(|stop| stop.to_string())?
    }
}

impl Host for ServedHost {
    fn find(&self, query: &Query) -> Result<Vec<Evidence>, String> {
        self.call(async |gate| gate.search_find(query.clone()).await)
    }

    fn definitions(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        self.call(async |gate| gate.search_definitions(symbol.to_owned(), limit).await)
    }

    fn references(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        self.call(async |gate| gate.search_references(symbol.to_owned(), limit).await)
    }

    fn read(&self, path: &str, line: u32) -> Result<Option<Evidence>, String> {
        self.call(async |gate| gate.search_read(path.to_owned(), line).await)
    }

    fn outline(&self, limit: u32) -> Result<Vec<String>, String> {
        self.call(async |gate| gate.search_outline(limit).await)
    }

    fn lines(&self, spans: &[Span]) -> Result<Vec<Option<Evidence>>, String> {
        self.call(async |gate| gate.search_lines(spans.to_vec()).await)
    }

    fn map(&self, requests: &[Request]) -> Result<Vec<Option<Listing>>, String> {
        self.call(async |gate| gate.map_ask(requests.to_vec()).await)
    }

    fn parts(&self, repository: &str, folder: &str, with_uses: bool) -> Result<Vec<Part>, String> {
        self.call(async |gate| gate.map_parts(repository.to_owned(), folder.to_owned(), with_uses).await)
    }

    fn explain(&self, text: &str, evidence: &[String], limit: u32) -> Result<Provenance, String> {
        self.call(async |gate| gate.history_explain(text.to_owned(), evidence.to_vec(), limit).await)
    }

    fn trace(&self, text: &str, evidence: &[String], event: Event, limit: u32) -> Result<Story, String> {
        self.call(async |gate| gate.history_trace(text.to_owned(), evidence.to_vec(), event, limit).await)
    }

    fn changes(
        &self,
        extent: &Extent,
        text: &str,
        evidence: &[String],
        paths: &[String],
        limit: u32,
    ) -> Result<ChangeList, String> {
        self.call(async |gate| {
            gate.history_changes(extent.clone(), text.to_owned(), evidence.to_vec(), paths.to_vec(), limit)
                .await
        })
    }

    fn people(&self, evidence: &[String], paths: &[String], limit: u32) -> Result<Authorship, String> {
        self.call(async |gate| gate.history_people(evidence.to_vec(), paths.to_vec(), limit).await)
    }

    fn achieved(&self, name: &str, value: f64) {
        if let Err(refusal) = self.call(async |gate| gate.outcome_achieved(name.to_owned(), value).await) {
            self.log(LogLevel::Warn, &refusal);
        }
    }

    fn log(&self, _: LogLevel, message: &str) {
        eprintln!("{message}");
    }

    fn budget(&self) -> TokenBudget {
        self.0.borrow().services.budget()
    }

    fn complete(&self, _: &Prompt) -> Result<String, ModelError> {
        Err(ModelError::Unavailable(NO_MODEL.to_owned()))
    }

    fn callers(&self, _: &str, _: &str, _: u32, _: u32) -> Result<Relations, String> {
        Err(NO_MODEL.to_owned())
    }

    fn callees(&self, _: &str, _: &str, _: u32, _: u32) -> Result<Relations, String> {
        Err(NO_MODEL.to_owned())
    }

    fn graph_call(&self, _: &str, _: &str) -> Result<String, String> {
        Err(NO_MODEL.to_owned())
    }

    fn graph_guide(&self) -> String {
        String::new()
    }

    fn graph_tools(&self) -> Vec<GraphTool> {
        Vec::new()
    }
}
