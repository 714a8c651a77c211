//! What one request asks of a model, in any dialect.

use serde_json::{Value, json};

use crate::shape::Shape;
use crate::{Round, Tool};

/// Low enough to copy quotes faithfully. At zero, small models repeat themselves.
pub(super) const TEMPERATURE: f64 = 0.2;

/// Exactly what one request asks.
pub(crate) struct Prompt<'a> {
    pub system: String,
    pub user: String,
    pub rounds: &'a [Round],
    /// Follows the last round.
    pub correction: Option<String>,
    /// Those that the server is told of.
    pub tools: &'a [Tool],
    pub schema: &'a Value,
    pub output_cap: u32,
}

/// A round's messages in a dialect's own form, if the model's turn came in that form.
pub(super) type NativeRound = fn(&Round) -> Option<Vec<Value>>;

impl Prompt<'_> {
    pub(super) fn messages(&self, shape: &Shape, native: NativeRound) -> Vec<Value> {
        let mut messages = match (self.system.is_empty(), shape.system_role) {
            (true, _) => vec![from_user(&self.user)],
            (false, true) => vec![json!({"role": "system", "content": self.system}), from_user(&self.user)],
            (false, false) => vec![from_user(&format!("{}\n\n{}", self.system, self.user))],
        };
        messages.extend(self.later_messages(native));
        messages
    }

    /// All that follow the user's first.
    pub(super) fn later_messages(&self, native: NativeRound) -> Vec<Value> {
        let mut messages = Vec::new();
        for (place, round) in self.rounds.iter().enumerate() {
            let words = match native(round).filter(|_| !self.tools.is_empty()) {
                Some(native) => {
                    messages.extend(native);
                    round.remarks()
                }
                None => {
                    messages.push(json!({"role": "assistant", "content": round.said_as_text()}));
                    &round.results
                }
            };
            let correction = self.correction.iter().filter(|_| place + 1 == self.rounds.len());
            let words = Vec::from_iter(words.iter().chain(correction).map(String::as_str));
            messages.extend((!words.is_empty()).then(|| from_user(&words.join("\n\n"))));
        }
        messages
    }

    /// As chat completions and Ollama take them.
    pub(super) fn functions(&self) -> Value {
        let function = |Tool { name, description, schema }: &Tool| json!({"type": "function", "function": {"name": name, "description": description, "parameters": schema}});
        self.tools.iter().map(function).collect()
    }
}

pub(super) fn from_user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}
