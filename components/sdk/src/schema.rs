//! Builds JSON Schemas that every provider's strict mode accepts.
//!
//! Texts and lists have bounds, which keep a small model from running on until it is cut off.

use serde_json::{Map, Value, json};

/// An object with exactly these properties. A model writes them in this order.
pub fn object<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let required: Vec<&str> = properties.iter().map(|(name, _)| *name).collect();
    let properties: Map<String, Value> =
        properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

pub fn text(longest: u32) -> Value {
    json!({ "type": "string", "maxLength": longest })
}

pub fn one_of<'a>(choices: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "type": "string", "enum": Vec::from_iter(choices) })
}

pub fn list(item: Value, most: u32) -> Value {
    json!({ "type": "array", "items": item, "maxItems": most })
}

pub fn number(minimum: f64, maximum: f64) -> Value {
    json!({ "type": "number", "minimum": minimum, "maximum": maximum })
}

pub fn integer(minimum: i64, maximum: i64) -> Value {
    json!({ "type": "integer", "minimum": minimum, "maximum": maximum })
}

pub fn flag() -> Value {
    json!({ "type": "boolean" })
}

/// With no bound, for a model that does not run on.
pub fn any_text() -> Value {
    json!({ "type": "string" })
}

pub fn any_list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}
