//! The evidence term: the chance that the reply answers the question. `docs/confidence.md` says how it is fitted.

use inquest_fitted::{Network, chance};

use super::inputs::Inputs;
use super::terms::Term;

/// Below this chance that the repository has an answer, the reply is "not found here".
pub const NOT_FOUND_BELOW: f32 = 0.5;
const ANSWERABLE: &str = include_str!("../../fitted/answerable.txt");
const ANSWERED: &str = include_str!("../../fitted/answered.txt");
/// For a navigator that is not the built-in one, and so says nothing that is counted.
const ANSWERED_UNREPORTED: &str = include_str!("../../fitted/answered-unreported.txt");
/// For such a navigator, the search score of what it found below which the reply is "not found here".
const LEAST_SCORE: f64 = 0.1;

/// What is said of an achievement that is 1, and of one that is 0.
const IN_WORDS: [(&str, &str, &str); 12] = [
    ("subject_resolved", "the subject was found by its name", ""),
    ("subject_is_ambiguous", "the name has several meanings", ""),
    ("definition_found", "its definition is shown", ""),
    ("description_found", "it describes itself", "it has no description"),
    ("value_found", "a value was found", "no value was found"),
    ("decision_found", "a condition or a refusal was found", ""),
    ("list_has_entries", "", "the list is empty"),
    ("list_closed", "the list is closed", "the list may be incomplete"),
    ("chain_connected", "the steps are connected", "the steps are not all connected"),
    ("precedent_found", "a precedent was found", ""),
    ("from_docs", "the best match is in the docs", ""),
    ("any_absent", "a word of the question is nowhere in the repository", ""),
];

/// How well the evidence fits the question.
pub(crate) struct Strength {
    pub inputs: Inputs,
    pub has_evidence: bool,
}

impl Strength {
    /// The kind that the built-in navigator answered it as, which it reports as `as_KIND`.
    pub fn answered_as(&self) -> Option<&str> {
        self.inputs.keys().find_map(|name| name.strip_prefix("as_"))
    }

    fn chance(&self, weights: &str) -> f32 {
        let inputs = self.inputs.iter().map(|(name, value)| (name.as_str(), *value as f32));
        chance(Network::read(weights, self.answered_as().unwrap_or_default()).score_of(inputs))
    }

    /// False means "not found here".
    pub fn is_enough(&self) -> bool {
        let is_answerable = match self.answered_as() {
            Some("overview" | "why" | "change" | "people") => self.chance(ANSWERABLE) >= NOT_FOUND_BELOW,
            // The others rest on the words of the files, and have none to rest on.
            Some(_)
                if self.inputs["absent_share"] >= 1.0 && !self.inputs.contains_key("list_has_entries") =>
            {
                false
            }
            Some(_) => self.chance(ANSWERABLE) >= NOT_FOUND_BELOW,
            None => self.inputs["score"] >= LEAST_SCORE && self.inputs["absent_share"] < 0.5,
        };
        self.has_evidence && is_answerable
    }

    /// Its value is to two places, as it is shown, and never a certainty.
    pub fn term(&self) -> Term {
        let chance = self.chance(if self.answered_as().is_some() { ANSWERED } else { ANSWERED_UNREPORTED });
        let chance = if self.is_enough() {
            chance
        } else {
            chance.min(self.chance(ANSWERABLE)).min(NOT_FOUND_BELOW - 0.01)
        };
        let term = if self.has_evidence {
            Term::new("evidence", (f64::from(chance) * 100.0).round().min(99.0) / 100.0, self.in_words())
        } else {
            Term::new("evidence", 0.0, "nothing matched")
        };
        Term { inputs: self.inputs.clone(), ..term }
    }

    fn in_words(&self) -> String {
        let said = |(name, when_set, when_unset): &(&str, &'static str, &'static str)| {
            self.inputs.get(*name).map(|value| if *value >= 0.5 { *when_set } else { *when_unset })
        };
        let mut parts = Vec::from_iter(
            IN_WORDS.iter().filter_map(said).filter(|part| !part.is_empty()).map(str::to_owned),
        );
        match self.inputs.get("first_passage_chance").or(self.inputs.get("first_group_chance")) {
            Some(chance) if *chance >= 0.5 => parts.push("one place stands out".to_owned()),
            Some(_) => parts.push("several places fit about as well".to_owned()),
            None => {}
        }
        if parts.is_empty() || self.inputs.contains_key("words_in_passage") {
            let share =
                self.inputs.get("words_in_passage").map_or(self.inputs["coverage"], |square| square.sqrt());
            parts.push(format!("the best match has {:.0}% of the question's words", share * 100.0));
        }
        parts.join("; ")
    }
}
