//! Where a stage's model calls go: to a provider, or to the replies that a trace recorded.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use inquest_models::Endpoint;
use inquest_net::Http;
use inquest_pipeline::capability::provider::{self, DEFAULT_BUDGET, Providers};
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{Prompt, TokenBudget};

use crate::threads::locked;

pub(crate) fn elapsed_ms(since: Instant) -> u64 {
    u64::try_from(since.elapsed().as_millis()).unwrap_or(u64::MAX)
}

pub(crate) enum StageModel {
    Live {
        endpoint: Box<Endpoint>,
        http: Arc<Http>,
        providers: Arc<Providers>,
    },
    /// The calls that this run of the stage made, in order. A stage with no model has none.
    Recorded(Mutex<VecDeque<ModelCall>>),
}

impl StageModel {
    pub fn budget(&self) -> TokenBudget {
        match self {
            Self::Live { endpoint, .. } => provider::budget(endpoint),
            Self::Recorded(calls) => locked(calls).front().map_or(DEFAULT_BUDGET, |call| call.budget),
        }
    }

    pub async fn complete(&self, prompt: Prompt) -> ModelCall {
        match self {
            Self::Live { endpoint, http, providers } => {
                let started = Instant::now();
                let call = providers.call(http.as_ref(), endpoint, prompt).await;
                ModelCall { latency_ms: elapsed_ms(started), ..call }
            }
            Self::Recorded(calls) => match locked(calls).pop_front() {
                Some(call) => ModelCall { prompt, latency_ms: 0, ..call },
                None => ModelCall::new("recorded".to_owned(), DEFAULT_BUDGET, prompt)
                    .unavailable("the trace holds no reply for this call".to_owned()),
            },
        }
    }
}
