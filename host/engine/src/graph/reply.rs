//! Makes a reply of the program fit to show.

use inquest_graph::{Graph, Object, truncate};
use inquest_index::{Secrets, mask_secrets};
use serde_json::Value;

/// The program reads files itself, so what the index would have masked is masked here.
pub(super) fn present(mut reply: Object, graph: &Graph, secrets: Secrets) -> Object {
    if secrets == Secrets::Hide {
        reply.values_mut().for_each(mask);
    }
    truncate(&mut reply, graph.settings().max_chars);
    reply
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask_secrets(text),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => fields.values_mut().for_each(mask),
        _ => {}
    }
}
