//! Gives a reply's values the types that its schema asks for, where that keeps their meaning.
//!
//! Bounds are not checked: the stage knows whether to clamp or to cut.

use serde_json::{Map, Number, Value};

type Fields = Map<String, Value>;

/// How many of the schema's properties the object has.
pub(super) fn shared_properties(object: &Value, schema: &Value) -> usize {
    let names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    names.filter(|name| has_field(object, name)).count()
}

pub(super) fn has_field(object: &Value, name: &str) -> bool {
    object.as_object().is_some_and(|fields| field(fields, name).is_some())
}

/// `path` says where the value is, for the error. A missing value is passed as null.
pub(super) fn conform(value: &Value, schema: &Value, path: &str) -> Result<Value, String> {
    if let Some(choices) = schema["enum"].as_array() {
        let wanted = || choices.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ");
        return choose(value, choices).ok_or_else(|| mismatch(value, path, &wanted()));
    }
    match &schema["type"] {
        Value::String(kind) => conform_to(kind, value, schema, path),
        Value::Array(kinds) if value.is_null() && kinds.contains(&"null".into()) => Ok(Value::Null),
        Value::Array(kinds) => {
            let readings: Vec<_> = kinds
                .iter()
                .filter_map(Value::as_str)
                .map(|kind| conform_to(kind, value, schema, path))
                .collect();
            let exact = readings.iter().find(|reading| reading.as_ref() == Ok(value));
            let best = exact.or(readings.iter().find(|reading| reading.is_ok())).or(readings.first());
            best.cloned().unwrap_or_else(|| Ok(value.clone()))
        }
        _ if schema["properties"].is_object() => conform_to("object", value, schema, path),
        _ => Ok(value.clone()),
    }
}

fn conform_to(kind: &str, value: &Value, schema: &Value, path: &str) -> Result<Value, String> {
    let (converted, wanted) = match kind {
        "object" => return object(value, schema, path),
        "array" => return list(value, &schema["items"], path),
        "string" => (text(value).map(Value::from), "a string"),
        "number" => (number(value).map(Value::from), "a number"),
        "integer" => (number(value).and_then(integer).map(Value::from), "a whole number"),
        "boolean" => (boolean(value).map(Value::from), "true or false"),
        "null" => (value.is_null().then_some(Value::Null), "null"),
        _ => return Ok(value.clone()),
    };
    converted.ok_or_else(|| mismatch(value, path, wanted))
}

fn object(value: &Value, schema: &Value, path: &str) -> Result<Value, String> {
    let fields = value.as_object().ok_or_else(|| mismatch(value, path, "an object"))?;
    let Some(properties) = schema["properties"].as_object().filter(|properties| !properties.is_empty())
    else {
        return Ok(value.clone());
    };
    if shared_properties(value, schema) == 0 {
        let names: Vec<_> = properties.keys().map(String::as_str).collect();
        return Err(format!("{} has none of the fields {}", place(path), names.join(", ")));
    }
    let conformed = properties.iter().map(|(name, schema)| {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        Ok((name.clone(), conform(field(fields, name).unwrap_or(&Value::Null), schema, &path)?))
    });
    conformed.collect()
}

fn list(value: &Value, item_schema: &Value, path: &str) -> Result<Value, String> {
    let items = match value {
        Value::Array(items) => items.as_slice(),
        Value::Null => &[],
        Value::String(text) if text.trim().is_empty() => &[],
        Value::String(text) if text.trim_start().starts_with('[') => {
            return Err(mismatch(value, path, "a list"));
        }
        single => std::slice::from_ref(single),
    };
    items.iter().enumerate().map(|(at, item)| conform(item, item_schema, &format!("{path}[{at}]"))).collect()
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(lines) => Some(lines.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join("\n")),
        Value::Object(_) => None,
    }
}

fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => {
            text.trim().parse().ok().or_else(|| Number::from_f64(text.trim().parse().ok()?))
        }
        _ => None,
    }
}

fn integer(number: Number) -> Option<Number> {
    /// Above this, a float no longer names one whole number.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    if !number.is_f64() {
        return Some(number);
    }
    number
        .as_f64()
        .filter(|float| float.fract() == 0.0 && float.abs() < EXACT)
        .map(|float| (float as i64).into())
}

fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
}

fn choose(value: &Value, choices: &[Value]) -> Option<Value> {
    if choices.contains(value) {
        return Some(value.clone());
    }
    let spelling = |value: &Value| value.as_str().map_or_else(|| value.to_string(), fold);
    let mut alike = choices.iter().filter(|choice| spelling(choice) == spelling(value));
    alike.next().filter(|_| alike.next().is_none()).cloned()
}

fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields.get(name).or_else(|| {
        let name = fold(name);
        fields.iter().find(|(key, _)| fold(key) == name).map(|(_, value)| value)
    })
}

/// Makes `Missing File`, `missingFile` and `missing_file` the same. A leading sign is kept.
fn fold(word: &str) -> String {
    let significant = word.trim().char_indices().filter(|(at, c)| *at == 0 || !matches!(c, ' ' | '_' | '-'));
    significant.flat_map(|(_, c)| c.to_lowercase()).collect()
}

fn place(path: &str) -> String {
    if path.is_empty() { "the object".to_owned() } else { format!("`{path}`") }
}

fn mismatch(value: &Value, path: &str, wanted: &str) -> String {
    let state = if value.is_null() { "is missing, and " } else { "" };
    format!("{} {state}must be {wanted}", place(path))
}
