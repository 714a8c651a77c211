//! The optional parts of a request, and which to give up when a server refuses one.

use crate::Provider;
use crate::fault::Fault;
use crate::schema::{BOUNDS, LENGTH_BOUNDS};

const UNSUPPORTED: [&str; 7] =
    ["unsupported", "not support", "unrecognized", "unknown", "not permitted", "not allowed", "unexpected"];

/// How the reply is held to JSON, from the firmest way to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// By the schema, without these keywords.
    Schema { without: &'static [&'static str] },
    /// To any JSON object.
    Object,
    /// By the prompt alone, or not at all.
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub format: Format,
    /// Asks for a low temperature.
    pub temperature: bool,
    /// Asks for as little reasoning as the model allows, since reasoning uses up the output cap.
    pub brief_reasoning: bool,
    /// When false, the system text goes at the start of the user's.
    pub system_role: bool,
    /// The output cap's name in a chat completion.
    pub cap_field: &'static str,
    /// Gives the server the tools. When false, any tools are described in the prompt.
    pub native_tools: bool,
    /// Anthropic's models cache a prompt only when they are asked to. The others do it by themselves.
    pub asks_for_caching: bool,
    pub streams: bool,
    /// False once a server has turned out to lack OpenAI's Responses API.
    pub may_use_responses: bool,
    cap_renamed: bool,
    provider: Provider,
}

impl Shape {
    /// The best guess at what a model accepts.
    pub fn first(provider: Provider, model: &str, wants_json: bool) -> Self {
        let gpt_oss = model.contains("gpt-oss");
        let reasons = match provider {
            Provider::Groq => gpt_oss,
            Provider::OpenAi => !model.starts_with("gpt-4") && !model.starts_with("gpt-3"),
            Provider::Ollama | Provider::Anthropic => true,
            Provider::OpenAiCompatible => false,
        };
        let format = match provider {
            _ if !wants_json => Format::Text,
            Provider::Groq if !gpt_oss => Format::Object,
            Provider::Groq | Provider::Anthropic => Format::Schema { without: BOUNDS },
            Provider::OpenAi => Format::Schema { without: LENGTH_BOUNDS },
            Provider::Ollama | Provider::OpenAiCompatible => Format::Schema { without: &[] },
        };
        let temperature = match provider {
            Provider::Anthropic => false,
            Provider::OpenAi => !reasons,
            _ => true,
        };
        let cap_field = if provider.is_self_hosted() { "max_tokens" } else { "max_completion_tokens" };
        Self {
            format,
            temperature,
            brief_reasoning: reasons,
            system_role: true,
            cap_field,
            native_tools: false,
            asks_for_caching: false,
            streams: false,
            may_use_responses: provider == Provider::OpenAi,
            cap_renamed: false,
            provider,
        }
    }

    /// The same for a conversation with tools.
    pub fn with_tools(self, model: &str) -> Self {
        let asks_for_caching = self.provider == Provider::Anthropic || model.starts_with("anthropic/");
        Self { native_tools: true, asks_for_caching, ..self }
    }

    pub fn uses_responses(&self) -> bool {
        self.native_tools && self.may_use_responses
    }

    /// Whether the server may have taken the tools and not shown them to the model.
    pub fn may_hide_tools(&self) -> bool {
        self.native_tools && self.provider.is_self_hosted()
    }

    /// Gives up the part that the fault blames, and says which. No step is ever undone, so this ends.
    pub fn adapt(&mut self, fault: &Fault) -> Option<&'static str> {
        if self.temperature && fault.mentions(&["temperature"]) {
            self.temperature = false;
            Some("trying again without a temperature")
        } else if self.brief_reasoning && fault.mentions(&["reasoning", "think", "effort"]) {
            self.brief_reasoning = false;
            Some("trying again without a reasoning level")
        } else if self.asks_for_caching && fault.mentions(&["cache_control"]) {
            self.asks_for_caching = false;
            Some("trying again without caching")
        } else if self.streams && fault.mentions(&["stream"]) {
            self.streams = false;
            Some("trying again without a stream")
        } else if self.native_tools && fault.is_about_tools() {
            self.native_tools = false;
            Some("trying again with the tools in the prompt")
        } else if !self.cap_renamed && fault.mentions(&[self.cap_field]) && fault.mentions(&UNSUPPORTED) {
            self.cap_renamed = true;
            self.cap_field =
                if self.cap_field == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
            Some("trying again with the output cap's other name")
        } else if self.system_role && fault.is_about_system_role() {
            self.system_role = false;
            Some("trying again without a system message")
        } else if fault.is_about_schema() || fault.mentions(&["format", "output_config", "json mode"]) {
            self.loosen_format(fault)
        } else {
            None
        }
    }

    fn loosen_format(&mut self, fault: &Fault) -> Option<&'static str> {
        // llama.cpp spells out a bound as repetitions, and fails on a grammar that has too many.
        let blames_bounds = fault.mentions(&["grammar"])
            || BOUNDS.iter().any(|bound| fault.mentions(&[&bound.to_lowercase()]));
        let (format, note) = match self.format {
            Format::Schema { without } if blames_bounds && without != BOUNDS => {
                (Format::Schema { without: BOUNDS }, "trying again without the schema's bounds")
            }
            Format::Schema { .. } if self.provider != Provider::Anthropic => {
                (Format::Object, "trying again in JSON mode")
            }
            Format::Schema { .. } | Format::Object => {
                (Format::Text, "trying again with the schema in the prompt alone")
            }
            Format::Text => return None,
        };
        self.format = format;
        Some(note)
    }

    /// Whether the schema has to be described in the prompt. Hosted providers show it to the model
    /// themselves, but llama.cpp and Ollama only constrain what the model writes.
    pub fn needs_schema_in_prompt(&self) -> bool {
        self.provider.is_self_hosted() || !matches!(self.format, Format::Schema { .. })
    }
}
