//! The parts of a conversation in which a model calls tools.

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema of its arguments.
    pub schema: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    /// The provider's. Empty if it gave none.
    pub id: String,
    pub tool: String,
    /// An object.
    pub arguments: Value,
}

/// What the model said in one turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Said {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The turn in the provider's own form, with the signed reasoning that it wants back. Null if the calls were
    /// written as text.
    pub verbatim: Value,
}

/// One earlier turn of the model, and what it was told in return.
#[derive(Clone, Debug)]
pub struct Round {
    pub said: Said,
    /// One for each call, in order. Any others are the user's words.
    pub results: Vec<String>,
}

impl ToolCall {
    /// Gives nothing unless the arguments are an object, or a string that holds one.
    pub(crate) fn read(id: &Value, name: &Value, arguments: &Value) -> Option<Self> {
        let arguments = match arguments {
            Value::Null => Value::Object(Default::default()),
            Value::String(text) if text.trim().is_empty() => Value::Object(Default::default()),
            Value::String(text) => serde_json::from_str(text).ok()?,
            other => other.clone(),
        };
        let id = id.as_str().unwrap_or_default().to_owned();
        Some(Self { id, tool: name.as_str()?.to_owned(), arguments })
            .filter(|call| call.arguments.is_object())
    }
}

impl Round {
    /// Each call with its result.
    pub(crate) fn answered_calls(&self) -> impl Iterator<Item = (&ToolCall, &str)> {
        let results = self.results.iter().map(String::as_str).chain(std::iter::repeat("No result."));
        self.said.calls.iter().zip(results)
    }

    /// What follows the results of the calls.
    pub(crate) fn remarks(&self) -> &[String] {
        self.results.get(self.said.calls.len()..).unwrap_or_default()
    }

    /// The model's turn, for a request that has no native tool calls.
    pub(crate) fn said_as_text(&self) -> String {
        if self.said.calls.is_empty() || self.said.verbatim.is_null() {
            return self.said.text.clone();
        }
        let calls = self
            .said
            .calls
            .iter()
            .map(|call| serde_json::json!({"name": call.tool, "arguments": call.arguments}));
        serde_json::json!({"calls": Vec::from_iter(calls)}).to_string()
    }
}

/// Tells a model of its tools, where the server cannot.
pub(crate) fn describe(tools: &[Tool]) -> String {
    let mut text = "Reply with one JSON object and nothing else: \
                    {\"calls\": [{\"name\": TOOL, \"arguments\": {...}}, ...]}. The tools are:"
        .to_owned();
    for Tool { name, description, schema } in tools {
        text += &format!("\n{name} {}: {description}", crate::schema::outline(schema));
    }
    text
}
