//! Where a stage's model calls go: to a provider, or to the replies that a trace recorded.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use inquest_models::{Endpoint, Heard, Listener};
use inquest_pipeline::capability::provider::{self, DEFAULT_BUDGET, Providers};
use inquest_pipeline::conversation::Dialogue;
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{Prompt, TokenBudget};

use super::transport::StageTransport;
use crate::event::{Event, Events};
use crate::threads::locked;

/// How the remarks start that may follow an answer, and are not for the user.
const REMARKS: &str = "<review";

pub(crate) fn elapsed_ms(since: Instant) -> u64 {
    u64::try_from(since.elapsed().as_millis()).unwrap_or(u64::MAX)
}

pub(crate) enum StageModel {
    Live {
        endpoint: Box<Endpoint>,
        transport: StageTransport,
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
            Self::Live { endpoint, transport, providers } => {
                let started = Instant::now();
                let call = providers.call(transport, endpoint, prompt).await;
                ModelCall { latency_ms: elapsed_ms(started), ..call }
            }
            Self::Recorded(calls) => match locked(calls).pop_front() {
                Some(call) => ModelCall { prompt, latency_ms: 0, ..call },
                None => ModelCall::new("recorded".to_owned(), DEFAULT_BUDGET, prompt)
                    .unavailable("the trace holds no reply for this call".to_owned()),
            },
        }
    }

    /// With `audience`, the text is sent there as it is written.
    pub async fn converse(&self, dialogue: Dialogue, audience: Option<&Events>) -> ModelCall {
        let Self::Live { endpoint, transport, providers } = self else {
            return self.complete(ModelCall::new_part_of(&dialogue)).await;
        };
        let listener = audience.map(|events| {
            // An earlier call of the same stage may have written part of an answer.
            events(Event::AnswerText { text: "", is_restart: true });
            pass_on_answer(events)
        });
        let started = Instant::now();
        let listener = listener.as_ref().map(|listener| listener as Listener<'_>);
        let call = providers.converse(transport, endpoint, dialogue, listener).await;
        ModelCall { latency_ms: elapsed_ms(started), ..call }
    }
}

fn pass_on_answer(events: &Events) -> impl Fn(Heard<'_>) + Send + Sync {
    let has_ended = AtomicBool::new(false);
    move |heard| match heard {
        Heard::Restart => {
            has_ended.store(false, Ordering::Relaxed);
            events(Event::AnswerText { text: "", is_restart: true });
        }
        Heard::Text(word) if word.starts_with(REMARKS) => has_ended.store(true, Ordering::Relaxed),
        Heard::Text(_) if has_ended.load(Ordering::Relaxed) => {}
        Heard::Text(text) => events(Event::AnswerText { text, is_restart: false }),
    }
}
