//! The four wire formats: how each writes a prompt and returns what the model wrote.

mod anthropic;
mod chat;
mod generation;
mod ollama;
mod prompt;
mod responses;
pub(crate) mod stream;

use serde_json::Value;

pub(crate) use generation::{Generation, Stop};
pub(crate) use prompt::Prompt;

use crate::shape::Shape;
use crate::{Endpoint, HttpRequest, Provider};

pub(crate) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> HttpRequest {
    match endpoint.provider() {
        Provider::Anthropic => endpoint.post("messages", &anthropic::write(endpoint, prompt, shape)),
        Provider::Ollama => endpoint.post("chat", &ollama::write(endpoint, prompt, shape)),
        _ if shape.uses_responses() => endpoint.post("responses", &responses::write(endpoint, prompt, shape)),
        _ => endpoint.post("chat/completions", &chat::write(endpoint, prompt, shape)),
    }
}

/// Gives nothing if the body is not a reply in the provider's format.
pub(crate) fn read(provider: Provider, shape: &Shape, body: &Value, output_cap: u32) -> Option<Generation> {
    let mut generation = match provider {
        Provider::Anthropic => anthropic::read(body),
        Provider::Ollama => ollama::read(body),
        _ if shape.uses_responses() => responses::read(body),
        _ => chat::read(body),
    }?;
    if provider.is_self_hosted() && filled_context(&generation, output_cap) {
        generation.stop = Stop::ContextFull;
    }
    Some(generation)
}

/// llama.cpp gives the same reason for a full context as for a spent cap. It pads contexts to a multiple of
/// 256 tokens, so a reply that stops on such a total, short of its cap, ran out of context.
fn filled_context(generation: &Generation, output_cap: u32) -> bool {
    let (Some(input), Some(output)) = (generation.input_tokens, generation.output_tokens) else {
        return false;
    };
    let total = u64::from(input) + u64::from(output);
    generation.stop == Stop::OutputCap && output < output_cap && total >= 500 && (total + 1) % 256 <= 2
}
