//! One model at one provider, made from the user's settings.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::address::Address;
use crate::budget::Window;
use crate::lessons::Lessons;
use crate::secret::Scrubber;
use crate::setting::Setting;
use crate::{Budget, HttpRequest, Method, Provider, Secret};

/// Keeps the arithmetic on deadlines far from overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// What the user has set for one provider. Anything absent or blank takes its default.
#[derive(Default, Clone)]
pub struct ProviderSettings {
    pub base_url: Option<String>,
    pub api_key: Option<Secret>,
    pub small: Option<String>,
    pub large: Option<String>,
    pub context_tokens: Option<u32>,
    pub timeout: Option<Duration>,
}

impl fmt::Debug for ProviderSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base_url =
            self.base_url.as_deref().map(|url| if url.contains(['@', '?']) { "[hidden]" } else { url });
        f.debug_struct("ProviderSettings")
            .field("base_url", &base_url)
            .field("api_key", &self.api_key)
            .field("small", &self.small)
            .field("large", &self.large)
            .field("context_tokens", &self.context_tokens)
            .field("timeout", &self.timeout)
            .finish()
    }
}

/// A setting is missing or unusable. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl SetupError {
    fn new(provider: Provider, setting: Setting, problem: &str) -> Self {
        Self(format!("{problem}. Set {}.", setting.places(provider)))
    }
}

/// One model at one provider.
#[derive(Clone)]
pub struct Endpoint {
    provider: Provider,
    headers: Vec<(&'static str, String)>,
    /// Absent when the server is left to choose.
    pub(crate) model_name: Option<String>,
    /// Where the user chose the model.
    pub(crate) model_setting: Setting,
    pub(crate) address: Address,
    pub(crate) window: Window,
    /// Whether the user said how large the context is.
    pub(crate) is_context_set: bool,
    /// Shared with its clones.
    lessons: Arc<Mutex<Lessons>>,
    pub(crate) timeout: Duration,
    pub(crate) scrubber: Scrubber,
}

impl Endpoint {
    /// `model` is `small`, `large` or a model's own name.
    pub fn new(provider: Provider, settings: &ProviderSettings, model: &str) -> Result<Self, SetupError> {
        let address = address(provider, settings)?;
        let key = key(provider, settings)?;
        let (model_name, model_setting) = choose_model(provider, settings, model.trim())?;
        if let Some(tokens) = settings.context_tokens.filter(|tokens| *tokens < Window::SMALLEST_CONTEXT) {
            let problem =
                format!("a context of {tokens} tokens is below the least, {}", Window::SMALLEST_CONTEXT);
            return Err(SetupError::new(provider, Setting::Context, &problem));
        }
        let timeout = settings.timeout.unwrap_or(provider.default_timeout()).min(LONGEST_TIMEOUT);
        if timeout.is_zero() {
            return Err(SetupError::new(
                provider,
                Setting::Timeout,
                "the timeout must be more than 0 seconds",
            ));
        }
        let (headers, scrubber) = authorise(provider, key, &address)?;
        let window = Window::new(provider, settings.context_tokens);
        Ok(Self {
            provider,
            headers,
            model_name,
            model_setting,
            address,
            window,
            is_context_set: settings.context_tokens.is_some(),
            lessons: Arc::default(),
            timeout,
            scrubber,
        })
    }

    /// The same endpoint, sharing what calls to another one with the same model have shown.
    pub fn learning_with(&self, other: &Self) -> Self {
        Self { lessons: other.lessons.clone(), ..self.clone() }
    }

    pub(crate) fn lessons(&self) -> MutexGuard<'_, Lessons> {
        self.lessons.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The model's own name, or `default` where an OpenAI-compatible server is left to choose.
    pub fn model(&self) -> &str {
        self.model_name.as_deref().unwrap_or("default")
    }

    /// Where requests go, with no credentials.
    pub fn base_url(&self) -> &str {
        self.address.root()
    }

    pub fn budget(&self) -> Budget {
        self.window.budget
    }

    pub(crate) fn has_credentials(&self) -> bool {
        !self.headers.is_empty()
    }

    pub(crate) fn get(&self, route: &str) -> HttpRequest {
        let mut headers = self.headers.clone();
        headers.push(("accept", "application/json".to_owned()));
        if self.provider == Provider::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".to_owned()));
        }
        let url = self.address.url(route);
        HttpRequest { method: Method::Get, url, headers, body: String::new(), timeout: self.timeout }
    }

    pub(crate) fn post(&self, route: &str, body: &Value) -> HttpRequest {
        let mut request = HttpRequest { method: Method::Post, body: body.to_string(), ..self.get(route) };
        request.headers.push(("content-type", "application/json".to_owned()));
        request
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .field("model", &self.model())
            .field("base_url", &self.base_url())
            .finish_non_exhaustive()
    }
}

fn present(setting: Option<&str>) -> Option<&str> {
    setting.map(str::trim).filter(|text| !text.is_empty())
}

fn address(provider: Provider, settings: &ProviderSettings) -> Result<Address, SetupError> {
    let error = |problem: &str| SetupError::new(provider, Setting::BaseUrl, problem);
    let url = present(settings.base_url.as_deref())
        .or(provider.default_base_url())
        .ok_or_else(|| error(&format!("{provider} needs a base URL, such as http://127.0.0.1:8080/v1")))?;
    Address::parse(provider, url).map_err(|problem| error(&format!("the base URL for {provider} {problem}")))
}

fn key(provider: Provider, settings: &ProviderSettings) -> Result<Option<&str>, SetupError> {
    let problem = match present(settings.api_key.as_ref().map(Secret::expose)) {
        Some(key) if !key.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) => {
            format!(
                "the API key for {provider} holds a line break or another character that a key cannot have"
            )
        }
        None if provider.key_variable().is_some() => format!("{provider} needs an API key"),
        key => return Ok(key),
    };
    Err(SetupError::new(provider, Setting::Key, &problem))
}

fn choose_model(
    provider: Provider,
    settings: &ProviderSettings,
    model: &str,
) -> Result<(Option<String>, Setting), SetupError> {
    let small = present(settings.small.as_deref());
    let large = present(settings.large.as_deref());
    let (default_small, default_large) = provider.default_models().unzip();
    let (chosen, other, default, setting) = match model {
        "" => return Err(SetupError::new(provider, Setting::NamedModel, "the model's name is empty")),
        "small" => (small, large, default_small, Setting::SmallModel),
        "large" => (large, small, default_large, Setting::LargeModel),
        name => (Some(name), None, None, Setting::NamedModel),
    };
    // The one model that a user names on their own server may be the only one that it has.
    let name = chosen.or(other.filter(|_| provider.is_self_hosted())).or(default);
    Ok((name.map(str::to_owned), setting))
}

type Headers = Vec<(&'static str, String)>;

fn authorise(
    provider: Provider,
    key: Option<&str>,
    address: &Address,
) -> Result<(Headers, Scrubber), SetupError> {
    let mut headers = Vec::new();
    let mut scrubber = Scrubber::default();
    address.query_values().for_each(|value| scrubber.add(value));
    if let Some(key) = key {
        scrubber.add(key);
        headers.push(match provider {
            Provider::Anthropic => ("x-api-key", key.to_owned()),
            _ => ("authorization", format!("Bearer {key}")),
        });
    }
    if let Some((name, password)) = &address.credentials {
        if key.is_some() && provider != Provider::Anthropic {
            let problem =
                format!("{provider} has both an API key and a user in its base URL, and can send only one");
            return Err(SetupError::new(provider, Setting::BaseUrl, &problem));
        }
        let token = BASE64_STANDARD.encode(format!("{name}:{password}"));
        // A name with no password is itself a token.
        scrubber.add(if password.is_empty() { name } else { password });
        scrubber.add(&token);
        headers.push(("authorization", format!("Basic {token}")));
    }
    Ok((headers, scrubber))
}
