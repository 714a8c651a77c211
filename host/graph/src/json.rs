//! Builds and reads the JSON objects that the program takes and gives.

use serde_json::{Map, Value};

/// The arguments of a call, or its reply.
pub type Object = Map<String, Value>;

pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Object {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A field that is text.
pub fn text<'a>(object: &'a Object, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

/// The items of a field that is a list, and none of any other.
pub fn items<'a>(object: &'a Object, key: &str) -> &'a [Value] {
    object.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Adds to the reply's `warnings`, which the program itself never sets.
pub fn warn(reply: &mut Object, warning: String) {
    let mut warnings = items(reply, "warnings").to_vec();
    warnings.push(warning.into());
    reply.insert("warnings".to_owned(), warnings.into());
}
