//! Writes the message for each failure: what went wrong, where, and which setting to change.

use std::time::Duration;

use crate::fault::{Cause, Fault};
use crate::setting::Setting;
use crate::{Endpoint, Error, Provider, TransportError};

pub(crate) fn no_response(endpoint: &Endpoint, error: &TransportError) -> Error {
    let provider = endpoint.provider();
    let who = provider.title();
    let url = endpoint.base_url();
    let base_url = Setting::BaseUrl.places(provider);
    let cause = endpoint.scrubber.quote(&error.to_string());
    Error::Unavailable(match error {
        TransportError::Timeout => format!(
            "{who} at {url} timed out after {} s. To wait longer, set {}.",
            endpoint.timeout.as_secs_f64(),
            Setting::Timeout.places(provider)
        ),
        TransportError::Connection(_) => {
            let first = match provider {
                Provider::Ollama => "Start it with `ollama serve`",
                Provider::OpenAiCompatible => "Check that it is running",
                _ => "Check your network",
            };
            format!("could not reach {who} at {url}: {cause}. {first}, or set {base_url}.")
        }
        TransportError::Tls(_) => format!("could not connect safely to {who} at {url}: {cause}."),
        TransportError::Permanent(_) => {
            format!("the request to {who} at {url} failed: {cause}. Check {base_url}.")
        }
    })
}

pub(crate) fn refused(endpoint: &Endpoint, fault: &Fault) -> Error {
    let provider = endpoint.provider();
    let who = provider.title();
    let url = endpoint.base_url();
    let model = endpoint.model();
    let said = fault.summary(&endpoint.scrubber);
    let places = |setting: Setting| setting.places(provider);
    Error::Unavailable(match fault.cause {
        Cause::Key if endpoint.has_credentials() => {
            format!("{who} did not accept the API key ({said}). Check {}.", places(Setting::Key))
        }
        Cause::Key => format!("{who} at {url} needs an API key ({said}). Set {}.", places(Setting::Key)),
        Cause::Forbidden => {
            format!(
                "{who} denied access to {model} ({said}). Check the key's rights, or set {}.",
                places(Setting::Key)
            )
        }
        Cause::Quota => format!(
            "the {provider} account is out of credit or quota ({said}). Add some, or choose another provider."
        ),
        Cause::Model => return no_such_model(endpoint, &said),
        Cause::NotTheApi => {
            format!(
                "{url} did not answer as the {provider} API does ({said}). Check {}.",
                places(Setting::BaseUrl)
            )
        }
        Cause::RateLimit => {
            format!("{who} is over its rate limit for {model} ({said}). Try again in a minute.")
        }
        Cause::Outage => format!("{who} at {url} kept failing ({said}). Try again later."),
        Cause::Rejected | Cause::TooLarge(_) | Cause::InvalidJson(_) => format!(
            "{who} refused the request for {model} ({said}). To try another model, set {}.",
            places(endpoint.model_setting)
        ),
    })
}

pub(crate) fn no_such_model(endpoint: &Endpoint, detail: &str) -> Error {
    let provider = endpoint.provider();
    let who = provider.title();
    let places = endpoint.model_setting.places(provider);
    Error::Unavailable(match (&endpoint.model_name, provider) {
        (None, _) => format!("{who} needs a model's name ({detail}). Set {places}."),
        (Some(model), Provider::Ollama) => {
            format!(
                "{who} does not have the model {model} ({detail}). Run `ollama pull {model}`, or set {places}."
            )
        }
        (Some(model), _) => format!(
            "{who} does not serve the model {model}, which may be retired or misspelt ({detail}). Set {places}."
        ),
    })
}

pub(crate) fn long_wait(endpoint: &Endpoint, fault: &Fault, wait: Duration) -> Error {
    let why = if fault.cause == Cause::RateLimit { "is over its rate limit" } else { "is unavailable" };
    Error::Unavailable(format!(
        "{} {why} for {} and asked for a wait of {:.0} s ({}). Try again then, or choose another model or provider.",
        endpoint.provider().title(),
        endpoint.model(),
        wait.as_secs_f64().ceil(),
        fault.summary(&endpoint.scrubber)
    ))
}

pub(crate) fn too_large(endpoint: &Endpoint, fits: u32, detail: &str) -> Error {
    let message = format!(
        "the request is too large for {} at {} ({detail}). To state the real limit, set {}.",
        endpoint.model(),
        endpoint.provider().title(),
        Setting::Context.places(endpoint.provider())
    );
    Error::TooLarge { fits, message }
}

pub(crate) fn bad_reply(endpoint: &Endpoint, what_it_did: &str) -> Error {
    let places = endpoint.model_setting.places(endpoint.provider());
    let model = endpoint.model_name.as_deref().unwrap_or("the model");
    Error::BadReply(format!("{model} {what_it_did}. To try another model, set {places}."))
}
