//! What one request asks of a model, in any dialect.

use serde_json::{Value, json};

use crate::shape::Shape;

/// Low enough to copy quotes faithfully. At zero, small models repeat themselves.
pub(super) const TEMPERATURE: f64 = 0.2;

/// Exactly what one request asks.
pub(crate) struct Prompt<'a> {
    pub system: String,
    pub user: String,
    pub schema: &'a Value,
    pub output_cap: u32,
}

impl Prompt<'_> {
    pub(super) fn messages(&self, shape: &Shape) -> Value {
        match (self.system.is_empty(), shape.system_role) {
            (true, _) => json!([{"role": "user", "content": self.user}]),
            (false, true) => {
                json!([{"role": "system", "content": self.system}, {"role": "user", "content": self.user}])
            }
            (false, false) => {
                json!([{"role": "user", "content": format!("{}\n\n{}", self.system, self.user)}])
            }
        }
    }
}
