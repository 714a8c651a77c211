//! The providers that Inquest can call, and what each needs by default.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A service that runs language models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Groq,
    OpenAi,
    Anthropic,
    Ollama,
    #[serde(rename = "openai-compatible")]
    OpenAiCompatible,
}

/// A name that is not a provider's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown provider {0:?}; choose one of {choices}", choices = Provider::ALL.map(Provider::name).join(", "))]
pub struct UnknownProvider(String);

impl Provider {
    pub const ALL: [Provider; 5] =
        [Self::Groq, Self::OpenAi, Self::Anthropic, Self::Ollama, Self::OpenAiCompatible];

    /// What settings and flags call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Groq => "groq",
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Ollama => "ollama",
            Self::OpenAiCompatible => "openai-compatible",
        }
    }

    /// The environment variable that usually holds its key. Only a provider that needs a key has one.
    pub fn key_variable(self) -> Option<&'static str> {
        match self {
            Self::Groq => Some("GROQ_API_KEY"),
            Self::OpenAi => Some("OPENAI_API_KEY"),
            Self::Anthropic => Some("ANTHROPIC_API_KEY"),
            Self::Ollama | Self::OpenAiCompatible => None,
        }
    }

    /// What a sentence calls it.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Groq => "Groq",
            Self::OpenAi => "OpenAI",
            Self::Anthropic => "Anthropic",
            Self::Ollama => "Ollama",
            Self::OpenAiCompatible => "the model server",
        }
    }

    pub fn default_base_url(self) -> Option<&'static str> {
        match self {
            Self::Groq => Some("https://api.groq.com"),
            Self::OpenAi => Some("https://api.openai.com/v1"),
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::Ollama => Some("http://127.0.0.1:11434"),
            Self::OpenAiCompatible => None,
        }
    }

    /// The small model and the large one. Ollama's are the same, because loading a second model between
    /// stages is slow.
    pub(crate) fn default_models(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Groq => Some(("openai/gpt-oss-20b", "openai/gpt-oss-120b")),
            Self::OpenAi => Some(("gpt-6-luna", "gpt-6.2-sol")),
            Self::Anthropic => Some(("claude-haiku-5-5", "claude-sonnet-5-6")),
            Self::Ollama => Some(("gemma4", "gemma4")),
            Self::OpenAiCompatible => None,
        }
    }

    /// A local server may have to load its model, and may run it on a CPU.
    pub(crate) fn default_timeout(self) -> Duration {
        Duration::from_secs(if self.is_self_hosted() { 300 } else { 120 })
    }

    pub(crate) fn is_self_hosted(self) -> bool {
        matches!(self, Self::Ollama | Self::OpenAiCompatible)
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Provider {
    type Err = UnknownProvider;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|provider| provider.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownProvider(name.to_owned()))
    }
}
