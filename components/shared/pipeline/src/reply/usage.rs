//! What an answer cost.

use serde::{Deserialize, Serialize};

use crate::trace::StageRecord;

/// Of all its stages together. Tokens are estimated where the provider gave no count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ModelUsage {
    pub model_calls: u64,
    pub input_tokens: u64,
    /// The part of the input that the provider read from its cache.
    pub cached_tokens: u64,
    pub output_tokens: u64,
    pub look_ups: u64,
}

impl ModelUsage {
    pub(super) fn of(stages: &[StageRecord]) -> Self {
        let mut usage = Self::default();
        for stage in stages {
            usage.look_ups += stage.usage.look_ups.len() as u64;
            for call in &stage.usage.model_calls {
                usage.model_calls += 1;
                usage.input_tokens += u64::from(call.input_tokens);
                usage.cached_tokens += u64::from(call.cached_tokens);
                usage.output_tokens += u64::from(call.output_tokens);
            }
        }
        usage
    }

    /// Such as `4 model calls, 3900 tokens in (1200 cached) and 700 out`. `None` if no tokens were spent.
    pub fn in_words(&self) -> Option<String> {
        let Self { model_calls, input_tokens, cached_tokens, output_tokens, .. } = *self;
        let calls = if model_calls == 1 { "call" } else { "calls" };
        let cached = if cached_tokens > 0 { format!(" ({cached_tokens} cached)") } else { String::new() };
        (input_tokens > 0).then(|| {
            format!("{model_calls} model {calls}, {input_tokens} tokens in{cached} and {output_tokens} out")
        })
    }
}
