//! Finds out how large a model's context is, for a stage that can use all of it.

use std::time::Duration;

use serde_json::Value;

use crate::budget::Window;
use crate::{Endpoint, Provider, Transport};

/// Every current model of OpenAI and Anthropic takes this much, and no question needs more.
const HOSTED: u32 = 128_000;
/// For a server that does not say. If it has less, it refuses a long prompt, which is then made shorter.
const UNSTATED: u32 = 32_000;
const LISTING_TIMEOUT: Duration = Duration::from_secs(10);
/// Where OpenRouter, vLLM, Groq, Mistral and llama.cpp put it in their lists of models.
const FIELDS: [&str; 5] =
    ["/context_length", "/max_model_len", "/context_window", "/max_context_length", "/meta/n_ctx"];
/// How llama.cpp, Ollama and LM Studio sign their lists. They start with a small context, whatever the model.
const LOCAL_OWNERS: [&str; 3] = ["llamacpp", "library", "organization_owner"];

/// The same endpoint with all the context that its model has, unless the user has set one.
pub async fn with_whole_context(transport: &impl Transport, endpoint: &Endpoint) -> Endpoint {
    let known = endpoint.lessons().whole_context;
    let context = match endpoint.provider() {
        _ if endpoint.is_context_set => return endpoint.clone(),
        // Groq's limit is the account's, and Ollama's is the machine's memory.
        Provider::Groq | Provider::Ollama => return endpoint.clone(),
        Provider::OpenAi | Provider::Anthropic => HOSTED,
        Provider::OpenAiCompatible => match known {
            Some(context) => context,
            None => ask_server(transport, endpoint).await,
        },
    };
    endpoint.lessons().whole_context = Some(context);
    let mut widened = endpoint.clone();
    widened.window = Window::new(endpoint.provider(), Some(context));
    widened
}

async fn ask_server(transport: &impl Transport, endpoint: &Endpoint) -> u32 {
    let mut request = endpoint.get("models");
    request.timeout = request.timeout.min(LISTING_TIMEOUT);
    let Ok(response) = transport.send(request).await else { return endpoint.window.context };
    let listing: Value = serde_json::from_str(&response.body).unwrap_or_default();
    let entries = listing["data"].as_array().map_or(&[][..], Vec::as_slice);
    // OpenRouter takes suffixes such as `:nitro`, and lists only the name before them.
    let names = [endpoint.model(), endpoint.model().split(':').next().unwrap_or_default()];
    let named = names.iter().find_map(|name| entries.iter().find(|entry| entry["id"] == *name));
    let entry = named.or(entries.first().filter(|_| entries.len() == 1)).unwrap_or(&Value::Null);
    match FIELDS.iter().find_map(|field| entry.pointer(field)?.as_u64()) {
        Some(stated) => stated.clamp(Window::SMALLEST_CONTEXT.into(), HOSTED.into()) as u32,
        None if entries.iter().any(|entry| LOCAL_OWNERS.iter().any(|owner| entry["owned_by"] == *owner)) => {
            endpoint.window.context
        }
        None => UNSTATED,
    }
}
