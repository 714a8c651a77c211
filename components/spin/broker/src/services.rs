//! Answers one stage's capability calls from the edge's source and the model's provider.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use futures_util::FutureExt;
use inquest_models::Endpoint;
use inquest_pipeline::capability::provider::{self, Providers};
use inquest_pipeline::capability::{Lookup, Services};
use inquest_pipeline::conversation::Dialogue;
use inquest_pipeline::edge::LeasedSnapshots;
use inquest_pipeline::preset::Model;
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{Prompt, TokenBudget};
use inquest_spin::{Allowance, Http, Models, Refusal, Source, clock};
use serde_json::Value;

use crate::bindings::inquest::edge::source;

/// What the stages of one question share.
#[derive(Default)]
pub struct Question {
    pin: LeasedSnapshots,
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
    pub fn new(pin: LeasedSnapshots) -> Self {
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
        let endpoint = model.ok_or_else(|| "this stage has no model".to_owned()).and_then(|model| {
            let endpoint = Models::read().map_err(|refusal| refusal.message)?.endpoint(model)?;
            Ok(question.providers.prepare(&http, &endpoint, model).now_or_never().expect("every call blocks"))
        });
        Self { question, endpoint, http }
    }

    fn endpoint_within_allowance(&self) -> Result<&Endpoint, String> {
        let endpoint = self.endpoint.as_ref().map_err(String::clone)?;
        Allowance::TOKENS.check().map(|()| endpoint).map_err(|refusal| refusal.message)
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

/// Tokens are counted after each call, since a stage that traps reports nothing.
fn counted(call: ModelCall, started: u64) -> ModelCall {
    let tokens = u64::from(call.input_tokens) + u64::from(call.output_tokens);
    if tokens > 0 {
        // The reply is paid for already. While the store is down, the next call is refused.
        Allowance::TOKENS.spend(tokens).ok();
    }
    ModelCall { latency_ms: clock::elapsed_ms(started), ..call }
}

#[async_trait]
impl Services for Remote {
    fn budget(&self) -> TokenBudget {
        self.endpoint.as_ref().map_or(provider::DEFAULT_BUDGET, provider::budget)
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        let started = clock::now();
        let call = match self.endpoint_within_allowance() {
            Ok(endpoint) => self.question.providers.call(&self.http, endpoint, prompt).await,
            Err(reason) => ModelCall::new(String::new(), self.budget(), prompt).unavailable(reason),
        };
        counted(call, started)
    }

    async fn converse(&self, dialogue: Dialogue) -> ModelCall {
        let Ok(endpoint) = self.endpoint_within_allowance() else {
            return self.complete(ModelCall::new_part_of(&dialogue)).await;
        };
        let started = clock::now();
        let call = self.question.providers.converse(&self.http, endpoint, dialogue, None).await;
        counted(call, started)
    }

    async fn look_up(&self, mut lookup: Lookup) -> Result<Value, String> {
        lookup.evidence_mut().iter_mut().for_each(|evidence| evidence.content = None);
        let found =
            Source { call: source::call, deadline: self.http.deadline }.look_up(&self.question.pin, lookup);
        let found = found.map_err(|refusal| self.fail(refusal))?;
        self.question.host_reports().warnings.extend(found.warnings);
        found.error.map_or(Ok(found.value), Err)
    }
}
