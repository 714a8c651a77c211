//! Reads a question set: JSON Lines, or one JSON array.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::definitions::Span;
use crate::keys::{Keys, Way};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object with `question`, and `expected_files` or `shows`")]
pub struct Question {
    /// Its place in the set, if the file gives none.
    #[serde(default, deserialize_with = "text_or_number")]
    pub id: String,
    pub repo: Option<String>,
    pub question: String,
    #[serde(default)]
    pub expected_files: Vec<String>,
    #[serde(default)]
    pub expected_keywords: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected_definitions: Vec<Span>,
    pub min_confidence: Option<f64>,
    /// Of a keyed question, which has these in place of expected files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shows: Option<Vec<Vec<Way>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needed: Option<usize>,
    /// The question that is asked before it, in the same conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    #[serde(default, deserialize_with = "text_or_number", skip_serializing_if = "String::is_empty")]
    pub kind: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}; a question set is JSON Lines or a JSON array")]
    Json(serde_json::Error),
    #[error("it holds no questions")]
    Empty,
    #[error("question `{id}` {problem}")]
    Question { id: String, problem: &'static str },
}

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    })
}

/// An empty list of files says that there is no answer, so one that is left out is a mistake.
#[derive(Deserialize)]
struct Expectations {
    expected_files: Option<IgnoredAny>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Fault> {
    let parsed = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::Deserializer::from_str(text).into_iter().collect()
    };
    parsed.map_err(Fault::Json)
}

pub fn parse_questions(text: &str) -> Result<Vec<Question>, Fault> {
    let mut questions: Vec<Question> = parse(text)?;
    let expectations: Vec<Expectations> = parse(text)?;
    let mut ids = std::collections::HashSet::new();
    for (question, place) in questions.iter_mut().zip(1..) {
        if question.id.is_empty() {
            question.id = place.to_string();
        }
        let mut seen = std::collections::HashSet::new();
        question
            .expected_files
            .iter_mut()
            .for_each(|path| *path = path.trim().replace('\\', "/").trim_start_matches("./").to_owned());
        question.expected_files.retain(|path| seen.insert(path.clone()));
        let problem = if question.question.trim().is_empty() {
            "is empty"
        } else if question.shows.is_none() && expectations[place - 1].expected_files.is_none() {
            "has neither `expected_files` nor `shows`; give one"
        } else if question.keys().is_some_and(|keys| keys.needed() > keys.shows.len()) {
            "has a `needed` that is more than its keys"
        } else if question.min_confidence.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
            "has a `min_confidence` that is not from 0 to 1"
        } else if question.expected_definitions.iter().any(|it| it.start_line > it.end_line) {
            "has a definition whose `end_line` is before its `start_line`"
        } else if !ids.insert(question.id.clone()) {
            "has the id of an earlier one; give each its own"
        } else {
            continue;
        };
        return Err(Fault::Question { id: question.id.clone(), problem });
    }
    if questions.is_empty() { Err(Fault::Empty) } else { Ok(questions) }
}

impl Question {
    pub fn keys(&self) -> Option<Keys> {
        Some(Keys { shows: self.shows.clone()?, needed: self.needed })
    }

    /// Completes each expected path that lacks its leading folders, where only one file fits, and
    /// returns those that name no file.
    pub fn resolve_paths(&mut self, paths: &[&str]) -> Vec<String> {
        let mut unknown = Vec::new();
        for expected in self.expected_files.iter_mut().filter(|expected| !paths.contains(&expected.as_str()))
        {
            let suffix = format!("/{expected}");
            match paths.iter().filter(|path| path.ends_with(&suffix)).collect::<Vec<_>>().as_slice() {
                [only] => *expected = (**only).to_owned(),
                _ => unknown.push(expected.clone()),
            }
        }
        unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_give_the_same_questions() {
        let one = r#"{"id": 7, "question": "q", "expected_files": ["./a\\b.py"], "kind": "why"}"#;
        let two =
            r#"{"question": "r", "expected_files": [], "expected_keywords": ["k"], "min_confidence": 0.5}"#;
        let lines = parse_questions(&format!("\n{one}\n\n{two}")).unwrap();
        assert_eq!(lines, parse_questions(&format!(" [{one},\n{two}]")).unwrap());
        assert_eq!(
            (lines[0].id.as_str(), lines[0].expected_files[0].as_str(), lines[1].id.as_str()),
            ("7", "a/b.py", "2")
        );
    }

    #[test]
    fn a_fault_names_its_place() {
        let good = r#"{"id": "a", "question": "q", "expected_files": []}"#;
        let fault = |text: &str| parse_questions(text).unwrap_err().to_string();
        assert!(
            fault(&format!("{good}\n{{\"question\": \"q\", \"expected_file\": []}}"))
                .contains("`2` has neither `expected_files` nor `shows`")
        );
        assert!(fault(&format!("{good}\n{good}")).contains("`a` has the id of an earlier one"));
        assert_eq!(fault(" \n"), "it holds no questions");
    }

    #[test]
    fn a_partial_path_is_completed_only_if_one_file_fits() {
        let expected_files = ["cart.py", "index.js", "mod.rs"].map(String::from).to_vec();
        let mut question = Question { expected_files, ..Question::default() };
        let unknown =
            question.resolve_paths(&["shop/cart.py", "index.js", "lib/index.js", "a/mod.rs", "b/mod.rs"]);
        assert_eq!(
            (question.expected_files, unknown),
            (vec!["shop/cart.py".into(), "index.js".into(), "mod.rs".into()], vec!["mod.rs".into()])
        );
    }
}
