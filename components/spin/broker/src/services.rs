//! Answers one stage's capability calls from the native host and the model's provider.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use inquest_models::Endpoint;
use inquest_pipeline::capability::provider::{self, Providers};
use inquest_pipeline::capability::{Services, Walk};
use inquest_pipeline::edge::{Lookup, Pin};
use inquest_pipeline::preset::Model;
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{Evidence, GraphTool, Prompt, Provenance, Query, Relations, TokenBudget};
use inquest_spin::{Host, Http, Models, Refusal, clock};
use serde::de::DeserializeOwned;

/// What the stages of one question share.
#[derive(Default)]
pub struct Question {
    pin: Pin,
    providers: Providers,
    host_reports: Mutex<HostReports>,
}

/// The failure and the warnings that came from the host, until they are passed on to the edge.
#[derive(Default)]
pub struct HostReports {
    pub failure: Option<Refusal>,
    pub warnings: Vec<String>,
}

impl Question {
    pub fn new(pin: Pin) -> Self {
        Self { pin, ..Self::default() }
    }

    pub fn host_reports(&self) -> MutexGuard<'_, HostReports> {
        self.host_reports.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Remote {
    question: Arc<Question>,
    endpoint: Result<Endpoint, String>,
    http: Http,
}

impl Remote {
    pub fn new(question: Arc<Question>, model: Option<&Model>, http: Http) -> Self {
        let endpoint = model
            .ok_or_else(|| "this stage has no model".to_owned())
            .and_then(|model| Models::read().map_err(|refusal| refusal.message)?.endpoint(model));
        Self { question, endpoint, http }
    }

    fn look_up<T: DeserializeOwned>(&self, lookup: Lookup) -> Result<T, String> {
        let found = Host::read(self.http).and_then(|host| host.look_up(&self.question.pin, lookup));
        let found = found.map_err(|refusal| self.fail(refusal))?;
        self.question.host_reports().warnings.extend(found.warnings);
        match found.error {
            Some(error) => Err(error),
            None => serde_json::from_value(found.value).map_err(|_| self.fail(Host::unexpected_reply(200))),
        }
    }

    /// Ends the whole question, which could only be answered wrongly without its host. The exception is
    /// a stage that asked for too much, or after its deadline: only that call fails.
    fn fail(&self, refusal: Refusal) -> String {
        if !matches!(refusal.status, 413 | 422) && clock::now() < self.http.deadline {
            self.question.host_reports().failure = Some(refusal.clone());
        }
        refusal.message
    }
}

fn without_content(evidence: Evidence) -> Evidence {
    Evidence { content: None, ..evidence }
}

#[async_trait]
impl Services for Remote {
    fn budget(&self) -> TokenBudget {
        self.endpoint.as_ref().map_or(provider::DEFAULT_BUDGET, provider::budget)
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        let started = clock::now();
        let call = match &self.endpoint {
            Ok(endpoint) => self.question.providers.call(&self.http, endpoint, prompt).await,
            Err(reason) => ModelCall::new(String::new(), self.budget(), prompt).unavailable(reason.clone()),
        };
        ModelCall { latency_ms: clock::elapsed_ms(started), ..call }
    }

    async fn find(&self, query: Query) -> Result<Vec<Evidence>, String> {
        self.look_up(Lookup::Find(query))
    }

    async fn definitions(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String> {
        self.look_up(Lookup::Definitions { symbol, limit })
    }

    async fn references(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String> {
        self.look_up(Lookup::References { symbol, limit })
    }

    async fn read(&self, path: String, line: u32) -> Result<Option<Evidence>, String> {
        self.look_up(Lookup::Read { path, line })
    }

    async fn outline(&self, limit: usize) -> Result<Vec<String>, String> {
        self.look_up(Lookup::Outline { limit })
    }

    async fn explain(
        &self,
        text: String,
        evidence: Vec<Evidence>,
        limit: usize,
    ) -> Result<Provenance, String> {
        let evidence = evidence.into_iter().map(without_content).collect();
        self.look_up(Lookup::Explain { text, evidence, limit })
    }

    async fn walk(&self, walk: Walk) -> Result<Relations, String> {
        self.look_up(Lookup::Walk(Walk { definition: without_content(walk.definition), ..walk }))
    }

    fn graph_guide(&self) -> String {
        self.look_up(Lookup::GraphGuide).unwrap_or_default()
    }

    fn graph_tools(&self, may_change: bool) -> Vec<GraphTool> {
        self.look_up(Lookup::GraphTools { may_change }).unwrap_or_default()
    }

    fn graph_call_changes(&self, tool: &str, arguments: &str) -> bool {
        let lookup = Lookup::GraphCallChanges { tool: tool.to_owned(), arguments: arguments.to_owned() };
        self.look_up(lookup).unwrap_or(true)
    }

    async fn graph_call(&self, tool: &str, arguments: &str, may_change: bool) -> Result<String, String> {
        self.look_up(Lookup::GraphCall { tool: tool.to_owned(), arguments: arguments.to_owned(), may_change })
    }
}
