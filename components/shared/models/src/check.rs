//! Tests an endpoint's address, key and model without asking it a real question.

use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::completion::Call;
use crate::exchange::{Exchange, SendError};
use crate::fault::Cause;
use crate::{Endpoint, Error, Provider, Request, Transport, advice};

/// Listing models takes no inference, so a server that is this slow is not working.
const LISTING_TIMEOUT: Duration = Duration::from_secs(15);
const NAMES_SHOWN: usize = 8;
const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// Checks that the provider is reachable, accepts the key and has the model. It spends a few tokens only where
/// the provider's list of models cannot settle that.
pub async fn check(transport: &impl Transport, endpoint: &Endpoint) -> Result<(), Error> {
    let mut with_short_timeout = endpoint.clone();
    with_short_timeout.timeout = endpoint.timeout.min(LISTING_TIMEOUT);
    let route = match endpoint.provider() {
        // Its list is paged and leaves out aliases.
        Provider::Anthropic => format!("models/{}", utf8_percent_encode(endpoint.model(), PATH_SEGMENT)),
        Provider::Ollama => "tags".to_owned(),
        _ => "models".to_owned(),
    };
    let mut unlisted = None;
    let verdict =
        match Exchange::new(transport, &with_short_timeout).send(with_short_timeout.get(&route)).await {
            Ok(listing) => match verdict_from_listing(endpoint, &listing) {
                // OpenRouter's suffixes and Azure's deployments work, and are in no list.
                Some(Err(error))
                    if matches!(endpoint.provider(), Provider::OpenAi | Provider::OpenAiCompatible) =>
                {
                    unlisted = Some(error);
                    None
                }
                verdict => verdict,
            },
            // A gateway may have no list, and a restricted key may not be allowed to read it.
            Err(SendError::Refused(fault))
                if matches!(fault.cause, Cause::NotTheApi | Cause::Forbidden | Cause::Rejected) =>
            {
                None
            }
            // The error for a missing `/models` route reads like one for a missing model.
            Err(SendError::Refused(fault))
                if fault.cause == Cause::Model && endpoint.provider() != Provider::Anthropic =>
            {
                None
            }
            Err(SendError::Refused(fault)) => Some(Err(advice::refused(endpoint, &fault))),
            Err(SendError::GaveUp(error)) => Some(Err(error)),
        };
    match verdict {
        Some(verdict) => verdict,
        None => {
            let request = Request {
                system: String::new(),
                user: "Say OK.".to_owned(),
                schema: None,
                max_output_tokens: 1,
            };
            let mut call = Call::new(transport, endpoint, &request);
            let outcome = call.send_until_accepted(None).await;
            let attempts = call.finish(Ok(())).attempts;
            let is_name_refused =
                attempts.last().is_some_and(|last| matches!(last.status, Some(400 | 404 | 422)));
            outcome.map(drop).map_err(|error| unlisted.filter(|_| is_name_refused).unwrap_or(error))
        }
    }
}

/// Gives nothing when the listing does not settle it.
fn verdict_from_listing(endpoint: &Endpoint, listing: &Value) -> Option<Result<(), Error>> {
    let (entries, field) = match endpoint.provider() {
        Provider::Anthropic => return listing["id"].is_string().then_some(Ok(())),
        Provider::Ollama => (listing["models"].as_array()?, "name"),
        _ => (listing["data"].as_array()?, "id"),
    };
    // llama.cpp with one model loaded answers to any name.
    if matches!(entries.as_slice(), [only] if only["owned_by"] == "llamacpp") {
        return Some(Ok(()));
    }
    let wanted = endpoint.model_name.as_deref()?;
    let names: Vec<&str> = entries.iter().filter_map(|entry| entry[field].as_str()).collect();
    if names.iter().any(|name| without_affixes(name).eq_ignore_ascii_case(without_affixes(wanted))) {
        return Some(Ok(()));
    }
    let detail = match names.len() {
        0 => "it lists no models".to_owned(),
        1..=NAMES_SHOWN => format!("it lists {}", names.join(", ")),
        all => format!("it lists {} and {} more", names[..NAMES_SHOWN].join(", "), all - NAMES_SHOWN),
    };
    Some(Err(advice::no_such_model(endpoint, &endpoint.scrubber.quote(&detail))))
}

/// Without the affixes that lists have and requests may leave out.
fn without_affixes(name: &str) -> &str {
    name.trim_start_matches("models/").trim_end_matches(":latest")
}
