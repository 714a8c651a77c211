//! The queries as users and agents put them: by a word, and with their targets as text.

use serde::{Deserialize, Serialize};

use super::map::Map;
use super::target::Target;
use crate::reply::{Answer, Edge, Edges};

/// How many steps `impact` follows.
const IMPACT_DEPTH: u32 = 3;

/// What `outline` lists for these words.
const LISTS: [(&str, &str); 5] = [
    ("routes", "route"),
    ("commands", "command"),
    ("environment", "environment"),
    ("settings", "setting"),
    ("templates", "template"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = MapQuery))]
pub enum Query {
    #[default]
    Callers,
    Callees,
    Uses,
    Implementers,
    Tests,
    Impact,
    Outline,
    Path,
    /// Only what the target means.
    Find,
}

impl Query {
    pub const NAMES: [&str; 9] =
        ["callers", "callees", "uses", "implementers", "tests", "impact", "outline", "path", "find"];

    pub fn named(name: &str) -> Result<Self, String> {
        let unknown = |_| format!("the map has no query `{name}`; give one of {}", Self::NAMES.join(", "));
        serde_json::from_value(name.into()).map_err(unknown)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Map<'_> {
    /// Answers for the likeliest meaning of `name`, and with `None` if it has none. `path` needs a `destination`.
    pub fn answer(
        &self,
        query: Query,
        name: &str,
        destination: Option<&Target>,
    ) -> Result<Option<Answer>, String> {
        let name = name.trim();
        if query == Query::Outline
            && let Some(answer) = self.outline_of_text(name)?
        {
            return Ok(Some(answer));
        }
        let candidates = self.find(name)?;
        let by_text = if matches!(query, Query::Uses | Query::Callers) {
            self.uses_of_text(name)?
        } else {
            Edges::default()
        };
        let Some((target, others)) = candidates.all.split_first() else {
            return Ok((!by_text.resolved.is_empty()).then(|| Answer { edges: by_text, ..Answer::default() }));
        };
        let mut answer = Answer {
            target: Some(target.definition()),
            others: others.iter().map(Target::definition).collect(),
            is_ambiguous: !candidates.is_clear,
            ..Answer::default()
        };
        match query {
            Query::Find => {}
            Query::Callers => answer.edges = self.callers(target)?,
            Query::Callees => answer.edges = self.callees(target)?,
            Query::Uses => answer.edges = self.uses(target)?,
            Query::Implementers => answer.edges = self.implementers(target)?,
            Query::Tests => answer.edges = self.tests(target)?,
            Query::Impact => answer.edges = self.dependents(target, IMPACT_DEPTH)?,
            Query::Outline => answer.definitions = self.members(target)?,
            Query::Path => {
                answer.edges = self.path(target, destination.ok_or("a path needs a destination")?)?
            }
        }
        // A constant often has the name of the environment variable that it is read from.
        if query == Query::Uses {
            let is_new = |edge: &Edge| !answer.edges.resolved.contains(edge);
            let by_text: Vec<_> = by_text.resolved.into_iter().filter(is_new).collect();
            answer.edges.resolved.extend(by_text);
        }
        Ok(Some(answer))
    }

    fn outline_of_text(&self, text: &str) -> Result<Option<Answer>, String> {
        if let Some((_, kind)) = LISTS.iter().find(|(word, _)| *word == text) {
            return Ok(Some(Answer { edges: self.all_of_kind(kind)?, ..Answer::default() }));
        }
        Ok(self.outline(text)?.map(|definitions| Answer { definitions, ..Answer::default() }))
    }
}
