//! Reads the variables that `spin.toml` declares.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use inquest_models::{Endpoint, Provider, ProviderSettings, Secret};
use inquest_pipeline::preset::Model;
use spin_sdk::variables::{self, Error};

use crate::Refusal;

/// The default of `provider_url`. Spin wants an address in `allowed_outbound_hosts`, and this one is nowhere.
const NO_PROVIDER: &str = "https://provider.invalid";

/// A variable that is declared and not blank.
pub fn variable<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>, Refusal> {
    let text = match variables::get(name) {
        Ok(text) => text,
        Err(Error::Undefined(_)) => String::new(),
        Err(error) => {
            return Err(Refusal::set_up(format!("cannot read the Spin variable `{name}`: {error}")));
        }
    };
    let parsed = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    parsed.map_err(|error| Refusal::set_up(format!("mend the Spin variable `{name}`: {error}")))
}

/// A variable that is a number or `none`. If it is blank, only a public edge has a limit.
pub fn limit(name: &str, when_public: Option<u64>) -> Result<Option<u64>, Refusal> {
    // An earlier release's manifest does not declare it, and its edge must go on keeping its traces.
    if matches!(variables::get(name), Err(Error::Undefined(_))) {
        return Ok(None);
    }
    match variable::<String>(name)?.as_deref() {
        Some("none") => Ok(None),
        Some(_) => variable(name),
        None if variable("public")? == Some(true) => Ok(when_public),
        None => Ok(None),
    }
}

/// The one provider that an edge may call.
pub struct Models {
    pub provider: Option<Provider>,
    /// The model for every stage.
    model_for_all_stages: Option<String>,
    settings: ProviderSettings,
}

impl Models {
    pub fn read() -> Result<Self, Refusal> {
        let path: String = variable("provider_path")?.unwrap_or_default();
        let base_url = variable::<String>("provider_url")?
            .filter(|url| url != NO_PROVIDER)
            .map(|url| format!("{}/{}", url.trim_end_matches('/'), path.trim_start_matches('/')));
        let settings = ProviderSettings {
            base_url,
            api_key: variable("api_key")?.map(Secret::new),
            small: variable("small_model")?,
            large: variable("large_model")?,
            context_tokens: variable("context_tokens")?,
            timeout: variable("timeout_seconds")?.map(Duration::from_secs),
        };
        Ok(Self { provider: variable("provider")?, model_for_all_stages: variable("model")?, settings })
    }

    pub fn endpoint(&self, model: &Model) -> Result<Endpoint, String> {
        let provider = self.provider.ok_or(
            "it needs a model, and no provider is chosen; set the Spin variables `provider` and `provider_url`, \
             or use the preset `offline`",
        )?;
        if let Some(other) = model.provider.as_ref().filter(|name| name.parse() != Ok(provider)) {
            return Err(format!("it names the provider {other}, and this edge calls only {provider}"));
        }
        if self.settings.base_url.is_none() {
            let usual =
                provider.default_base_url().unwrap_or("http://127.0.0.1:8080").trim_end_matches("/v1");
            return Err(format!(
                "Spin has to be told where {provider} is; set the Spin variable `provider_url`, such as {usual}"
            ));
        }
        let name = self.model_for_all_stages.as_ref().unwrap_or(&model.name);
        Endpoint::new(provider, &self.settings, name).map_err(|error| error.to_string())
    }
}
