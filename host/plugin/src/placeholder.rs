//! Makes up a value that fits a JSON Schema, to stand in for a model's reply.

use serde_json::Value;

pub const TEXT: &str = "A placeholder for the model's reply.";

/// A list gets one item, so that the code which reads items is run.
pub fn fitting(schema: &Value) -> Value {
    if let Some(choice) = schema["enum"].get(0) {
        return choice.clone();
    }
    let lowest = || schema.get("minimum").cloned().unwrap_or(0.into());
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("object") => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            properties.map(|(name, schema)| (name.clone(), fitting(schema))).collect()
        }
        Some("array") => Vec::from_iter((schema["maxItems"] != 0).then(|| fitting(&schema["items"]))).into(),
        Some("string") => {
            let longest = schema["maxLength"].as_u64().map_or(usize::MAX, |length| length as usize);
            TEXT.chars().take(longest).collect::<String>().into()
        }
        Some("integer" | "number") => lowest(),
        Some("boolean") => true.into(),
        _ => Value::Null,
    }
}

#[test]
fn a_placeholder_keeps_to_the_bounds_of_its_schema() {
    let schema = serde_json::json!({ "type": "object", "properties": {
        "notes": { "type": "array", "items": { "type": "string", "maxLength": 3 } },
        "claim": { "type": "integer", "minimum": 1 },
        "kind": { "type": "string", "enum": ["low", "high"] },
        "odd": 7,
    }});
    assert_eq!(fitting(&schema).to_string(), r#"{"notes":["A p"],"claim":1,"kind":"low","odd":null}"#);
}
