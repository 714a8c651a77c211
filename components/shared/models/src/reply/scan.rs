//! Finds the JSON objects in a reply, among prose, fences and thoughts.

use serde_json::Value;

/// Ends the thoughts that a reasoning model writes before its answer.
pub(crate) const THINK_END: &str = "</think>";

/// An outermost object. Those inside it are never offered on their own.
pub(super) enum Found {
    Object(Value),
    Malformed {
        text: String,
        problem: String,
    },
    /// The text ended inside it. Holds its complete fields, with the complete items of a list that was cut.
    Unfinished(Option<Value>),
}

pub(super) fn scan(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut rest = text;
    loop {
        let start = object_start(rest).unwrap_or(rest.len());
        // Some chat templates open the thought themselves, so only its end shows. All before it was a draft.
        if rest[..start].contains(THINK_END) {
            found.clear();
        }
        rest = &rest[start..];
        if rest.is_empty() {
            return found;
        }
        let mut object = RepairedObject::default();
        let Some(end) = rest.char_indices().find_map(|(at, c)| object.push(c).then_some(at + 1)) else {
            if let Some((_, after)) =
                rest.rsplit_once(THINK_END).filter(|(_, after)| object_start(after).is_some())
            {
                return scan(after);
            }
            found.push(Found::Unfinished(object.complete_part()));
            return found;
        };
        found.push(match serde_json::from_str(&object.json) {
            Ok(value) => Found::Object(value),
            Err(error) => Found::Malformed { text: object.json, problem: error.to_string() },
        });
        rest = &rest[end..];
    }
}

/// A brace in prose or code is seldom followed by a quoted name.
fn object_start(text: &str) -> Option<usize> {
    text.match_indices('{').map(|(at, _)| at).find(|at| text[at + 1..].trim_start().starts_with(['"', '}']))
}

/// A copy of one object, with two harmless mistakes mended: a raw line break in a string, and a trailing comma.
#[derive(Default)]
struct RepairedObject {
    json: String,
    /// The brackets that are open.
    open: String,
    in_string: bool,
    escaped: bool,
    /// Whether the latest string is a field's value, not its name.
    after_colon: bool,
    /// The length of `json` when it last ended on a whole item, and the brackets that would close it there.
    last_whole: Option<(usize, &'static str)>,
}

impl RepairedObject {
    /// Returns whether this character closes the object.
    fn push(&mut self, c: char) -> bool {
        if self.in_string {
            self.push_in_string(c);
            return false;
        }
        match c {
            '"' => {
                self.in_string = true;
                self.after_colon = self.json.trim_end().ends_with(':');
            }
            '{' | '[' => self.open.push(c),
            ',' => self.mark_whole(),
            '}' | ']' => {
                let kept = self.json.trim_end();
                self.json.truncate(kept.strip_suffix(',').unwrap_or(kept).len());
                self.json.push(c);
                self.open.pop();
                self.mark_whole();
                return self.open.is_empty();
            }
            _ => {}
        }
        self.json.push(c);
        false
    }

    fn push_in_string(&mut self, c: char) {
        if c < ' ' && !self.escaped {
            self.json.push_str(&format!("\\u{:04x}", u32::from(c)));
            return;
        }
        self.json.push(c);
        if c == '"' && !self.escaped {
            self.in_string = false;
            if self.after_colon || self.open.ends_with('[') {
                self.mark_whole();
            }
        }
        self.escaped = c == '\\' && !self.escaped;
    }

    /// Only the object's own fields and the items of its own lists count. Part of an item could mislead.
    fn mark_whole(&mut self) {
        match self.open.as_str() {
            "{" => self.last_whole = Some((self.json.len(), "}")),
            "{[" => self.last_whole = Some((self.json.len(), "]}")),
            _ => {}
        }
    }

    fn complete_part(&self) -> Option<Value> {
        let (length, closing) = self.last_whole?;
        serde_json::from_str(&format!("{}{closing}", self.json.get(..length)?)).ok()
    }
}
