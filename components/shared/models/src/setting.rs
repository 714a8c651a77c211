//! The settings of a provider, and where a user changes each.

use crate::Provider;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting {
    BaseUrl,
    Key,
    SmallModel,
    LargeModel,
    /// A model that was asked for by its own name.
    NamedModel,
    Context,
    Timeout,
}

impl Setting {
    /// Where a user can change it.
    pub fn places(self, provider: Provider) -> String {
        // The only WebAssembly that calls a provider is the Spin edge.
        if cfg!(target_family = "wasm") {
            return format!("the Spin variable {}", self.spin_variable());
        }
        let (variable, key) = match self {
            Self::BaseUrl => ("INQUEST_BASE_URL", "base_url"),
            Self::Key => ("INQUEST_API_KEY", "api_key"),
            Self::SmallModel => ("INQUEST_MODEL", "small"),
            Self::LargeModel => ("INQUEST_MODEL", "large"),
            Self::NamedModel => {
                return "--model, INQUEST_MODEL or the stage's `model` in the preset".to_owned();
            }
            Self::Context => ("INQUEST_CONTEXT_TOKENS", "context_tokens"),
            Self::Timeout => ("INQUEST_TIMEOUT", "timeout_seconds"),
        };
        let usual = match (self, provider.key_variable()) {
            (Self::Key, Some(usual)) => format!("{usual} or "),
            _ => String::new(),
        };
        format!("{usual}{variable}, or `{key}` under [providers.{provider}] in config.toml")
    }

    fn spin_variable(self) -> &'static str {
        match self {
            Self::BaseUrl => "`provider_url` or `provider_path`",
            Self::Key => "`api_key`",
            Self::SmallModel => "`small_model`",
            Self::LargeModel => "`large_model`",
            Self::NamedModel => "`model`",
            Self::Context => "`context_tokens`",
            Self::Timeout => "`timeout_seconds`",
        }
    }
}
