//! Cuts a reply down to size so that it is still JSON of the same shape.

use serde_json::Value;

use crate::json::{Object, items, warn};

/// Drops the ends of the longest lists and texts until the reply is `max_chars` long as compact
/// JSON. It then gains `"truncated": true` and a warning, which do not count towards that length.
pub fn truncate(reply: &mut Object, max_chars: usize) {
    let whole = serde_json::to_string(reply).map_or(0, |json| json.chars().count());
    if whole <= max_chars {
        return;
    }
    let warnings = items(reply, "warnings").to_vec();
    reply.shift_remove("warnings");
    shrink_object(reply, max_chars);
    reply.insert("truncated".to_owned(), true.into());
    reply.insert("warnings".to_owned(), warnings.into());
    warn(
        reply,
        format!("[truncated from {whole} to {max_chars} characters] Ask for less, or raise `max_chars`."),
    );
}

fn size(value: &Value) -> usize {
    value.to_string().chars().count()
}

fn shrink(value: &mut Value, room: usize) {
    match value {
        Value::Object(fields) => shrink_object(fields, room),
        Value::Array(list) => {
            let mut used = 1;
            let fitting = list.iter().take_while(|item| {
                used += size(item) + 1;
                used <= room
            });
            // Rows are kept whole, unless that would leave none.
            let kept = fitting.count();
            list.truncate(kept.max(1));
            if let (0, Some(first)) = (kept, list.first_mut()) {
                shrink(first, room.saturating_sub(2));
                list.retain(|first| size(first) + 2 <= room);
            }
        }
        Value::String(text) => {
            let mut used = 2;
            let overflows = |(_, character): &(usize, char)| {
                used += match character {
                    '"' | '\\' | '\n' | '\r' | '\t' => 2,
                    ..' ' => 6,
                    _ => 1,
                };
                used > room
            };
            let end = text.char_indices().find(overflows).map_or(text.len(), |(end, _)| end);
            text.truncate(end);
        }
        _ => {}
    }
}

fn shrink_object(fields: &mut Object, room: usize) {
    let key_size = |key: &str| size(&key.into()) + 2;
    let mut total = 1 + fields.iter().map(|(key, value)| key_size(key) + size(value)).sum::<usize>();
    let mut values: Vec<(usize, &mut Value)> =
        fields.values_mut().map(|value| (size(value), value)).collect();
    values.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    for (before, value) in values {
        if total <= room {
            return;
        }
        shrink(value, before.saturating_sub(total - room));
        total = total - before + size(value);
    }
    let mut used = 1;
    fields.retain(|key, value| {
        used += key_size(key) + size(value);
        used <= room
    });
}

#[test]
fn a_cut_reply_fits_at_every_size_and_keeps_its_small_fields() {
    let rows: Vec<Value> = (0..9).map(|row| serde_json::json!(["名前 \"\n\u{1}", row])).collect();
    let whole = serde_json::json!({ "total": 9, "groups": [{ "rows": rows }], "source": "é\\".repeat(30) });
    for most in 2..size(&whole) {
        let mut reply = whole.as_object().unwrap().clone();
        truncate(&mut reply, most);
        assert_eq!(reply.shift_remove("truncated"), Some(true.into()));
        assert!(reply.shift_remove("warnings").unwrap()[0].as_str().unwrap().starts_with("[truncated"));
        assert!(most < 40 || reply["total"] == 9);
        assert!(size(&reply.into()) <= most, "{most}");
    }
}
