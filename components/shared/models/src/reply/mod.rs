//! Turns what a model wrote into what was asked for, or says what is wrong with it.

mod calls;
mod conform;
mod scan;

use serde_json::Value;

use crate::dialect::{Generation, Stop};
use crate::secret::shorten;
use conform::{conform, has_field, shared_properties};
use scan::{Found, scan};

pub(crate) use calls::written_calls;
pub(crate) use scan::THINK_END;

pub(crate) const THINK_START: &str = "<think>";

/// Why a reply cannot be used as it is.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("it holds no answer")]
    Empty,
    #[error("it holds no JSON object")]
    NoJson,
    #[error("it calls no tool")]
    NoCall,
    #[error("it is not valid JSON ({0})")]
    Malformed(String),
    #[error("it holds several different JSON objects")]
    Ambiguous,
    #[error("its JSON does not fit the schema: {0}")]
    Mismatch(String),
    /// `leading` is a conforming object made of the items that were complete, if there were any.
    #[error("it was cut off before its end")]
    CutOff { leading: Option<String> },
}

impl Flaw {
    /// What to tell the model on its second try.
    pub fn correction(&self, wants_json: bool) -> String {
        let remedy = match (self, wants_json) {
            (Self::NoCall, _) => "Reply again with nothing but calls of the tools.",
            (Self::CutOff { .. }, true) => {
                "Reply again with a much shorter JSON object: fewer items, shorter text."
            }
            (_, true) => {
                "Reply again with exactly one valid JSON object of the required shape, and nothing else."
            }
            (_, false) => "Reply again, briefly, and begin with the answer.",
        };
        format!("Your last reply could not be used: {}. {remedy}", shorten(self.to_string(), 140))
    }
}

pub(crate) fn read(generation: &Generation, schema: Option<&Value>) -> Result<String, Flaw> {
    let finished = generation.stop == Stop::Finished;
    let (answer, unclosed_thought) = split_thinking(&generation.text);
    let reading = match schema {
        _ if !answer.is_empty() => {
            schema.map_or_else(|| Ok(answer.to_owned()), |schema| read_object(answer, schema))
        }
        // Some models never leave their thinking. In a reply that was cut off, an object there is only a draft.
        Some(schema) if finished => {
            read_conclusion(unclosed_thought.unwrap_or(&generation.reasoning), schema)
        }
        _ => Err(Flaw::Empty),
    };
    match reading {
        Err(Flaw::Empty | Flaw::NoJson) if !finished => Err(Flaw::CutOff { leading: None }),
        reading => reading,
    }
}

/// The text after any opening thoughts, and a thought that never ended. A tag further in may be part of a quote.
pub(crate) fn split_thinking(text: &str) -> (&str, Option<&str>) {
    let mut rest = text.trim();
    while let Some(thought) = rest.strip_prefix(THINK_START) {
        match thought.split_once(THINK_END) {
            Some((_, after)) => rest = after.trim_start(),
            None => return ("", Some(thought)),
        }
    }
    (rest, None)
}

/// Reads the object that a thought ends with.
fn read_conclusion(thought: &str, schema: &Value) -> Result<String, Flaw> {
    let ends_in_object = thought.trim_end().trim_end_matches('`').trim_end().ends_with('}');
    match scan(thought).pop() {
        Some(Found::Object(object)) if ends_in_object => conforming(&object, schema),
        _ => Err(Flaw::Empty),
    }
}

/// Reads the one object in the text that is most like the schema.
fn read_object(text: &str, schema: &Value) -> Result<String, Flaw> {
    let mut objects = Vec::new();
    let mut malformed = None;
    for found in scan(text) {
        match found {
            Found::Object(object) => objects.push(object),
            // Prose may quote code that looks like JSON, but this was meant as the answer.
            Found::Malformed { text, problem } if names_a_property(&text, schema) => {
                return Err(Flaw::Malformed(problem));
            }
            Found::Malformed { problem, .. } => malformed = Some(problem),
            // What came before it may be an example or a draft, so it is not used in its place.
            Found::Unfinished(leading) => {
                let leading = leading
                    .filter(|object| has_content(object) && shared_properties(object, schema) > 0)
                    .and_then(|object| conforming(&object, &without_unreached_fields(&object, schema)).ok());
                return Err(Flaw::CutOff { leading });
            }
        }
    }
    let most = objects.iter().map(|object| shared_properties(object, schema)).max().unwrap_or(0);
    objects.retain(|object| shared_properties(object, schema) == most);
    objects.dedup();
    match (objects.as_slice(), malformed) {
        (_, Some(problem)) if most == 0 => Err(Flaw::Malformed(problem)),
        ([], _) => Err(Flaw::NoJson),
        ([_, _, ..], _) if most > 0 => Err(Flaw::Ambiguous),
        ([object, ..], _) => conforming(object, schema),
    }
}

fn names_a_property(text: &str, schema: &Value) -> bool {
    let mut names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    names.any(|name| text.contains(&format!("\"{name}\"")))
}

fn conforming(object: &Value, schema: &Value) -> Result<String, Flaw> {
    conform(object, schema, "").map(|object| object.to_string()).map_err(Flaw::Mismatch)
}

/// The schema without the fields that a cut-off object never reached and that have no empty value, such as a score.
fn without_unreached_fields(object: &Value, schema: &Value) -> Value {
    let mut reached = schema.clone();
    if let Some(properties) = reached.get_mut("properties").and_then(Value::as_object_mut) {
        properties
            .retain(|name, field| has_field(object, name) || conform(&Value::Null, field, name).is_ok());
    }
    reached
}

fn has_content(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_content),
        Value::Array(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        // A score with nothing behind it is no answer.
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
