//! Restates a JSON Schema for a provider's strict mode, and for a prompt.

use serde_json::{Map, Value};

pub(crate) const LENGTH_BOUNDS: &[&str] = &["minLength", "maxLength"];
pub(crate) const BOUNDS: &[&str] = &[
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
];

/// Closes every object and requires all of its properties, as strict modes demand. The keywords in `without`
/// move into the description, where the model still sees them.
pub(crate) fn strict(schema: &Value, without: &[&str]) -> Value {
    let Some(original) = schema.as_object() else { return schema.clone() };
    let mut node = Map::new();
    for (keyword, value) in original.iter().filter(|(keyword, _)| !without.contains(&keyword.as_str())) {
        let value = match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(named)) => {
                named.iter().map(|(name, schema)| (name.clone(), strict(schema, without))).collect()
            }
            ("anyOf", Value::Array(choices)) => {
                choices.iter().map(|choice| strict(choice, without)).collect()
            }
            ("items", _) => strict(value, without),
            _ => value.clone(),
        };
        node.insert(keyword.clone(), value);
    }
    if node.len() < original.len() {
        node.insert("description".to_owned(), remarks(schema).into());
    }
    if let Some(properties) = schema["properties"].as_object() {
        node.insert("required".to_owned(), properties.keys().cloned().collect());
        node.insert("additionalProperties".to_owned(), false.into());
    }
    node.into()
}

/// The schema's shape in far fewer tokens. It is not itself JSON, so an echo of it is never taken for an answer.
pub(crate) fn outline(schema: &Value) -> String {
    let shape = if let Some(choices) = schema["enum"].as_array() {
        choices.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ")
    } else if let Some(properties) = schema["properties"].as_object() {
        let fields: Vec<_> =
            properties.iter().map(|(name, field)| format!("\"{name}\": {}", outline(field))).collect();
        format!("{{{}}}", fields.join(", "))
    } else if let Some(items) = schema.get("items") {
        format!("[{}, ...]", outline(items))
    } else {
        schema["type"].as_str().map_or_else(|| schema.to_string(), str::to_owned)
    };
    match remarks(schema) {
        remarks if remarks.is_empty() => shape,
        remarks => format!("{shape} ({remarks})"),
    }
}

/// The description and the bounds, in words.
fn remarks(schema: &Value) -> String {
    let description = schema["description"].as_str().map(|text| text.trim_end_matches('.').to_owned());
    let bounds = BOUNDS.iter().filter_map(|keyword| {
        let bound = schema.get(keyword)?;
        Some(match *keyword {
            "maxLength" => format!("at most {bound} characters"),
            "maxItems" => format!("at most {bound} items"),
            _ => format!("{keyword} {bound}"),
        })
    });
    description.into_iter().chain(bounds).collect::<Vec<_>>().join("; ")
}
