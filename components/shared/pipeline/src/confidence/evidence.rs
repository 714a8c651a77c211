//! The evidence term: the chance that the reply answers the question. `docs/confidence.md` says how it is fitted.

use inquest_fitted::{Network, chance};

use super::inputs::{Inputs, MEASURED_BY_HOST};
use super::terms::Term;

/// Below this chance that the repository has an answer, the reply is "not found here".
pub const NOT_FOUND_BELOW: f32 = 0.5;
const ANSWERABLE: &str = include_str!("../../fitted/answerable.txt");
const ANSWERED: &str = include_str!("../../fitted/answered.txt");
/// For a navigator that is not the built-in one, and so says nothing that is counted.
const ANSWERED_UNREPORTED: &str = include_str!("../../fitted/answered-unreported.txt");
/// For such a navigator, the search score of what it found below which the reply is "not found here".
const LEAST_SCORE: f64 = 0.1;

const LACKS_A_WORD: &str = "a word of the question is in none of the indexed files";
/// What is said of an achievement that is 1, and of one that is 0.
const IN_WORDS: [(&str, &str, &str); 13] = [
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
    ("registration_found", "code that names it was found", ""),
    ("from_docs", "the best match is in the docs", ""),
    ("any_absent", LACKS_A_WORD, ""),
];

/// The kinds that are answered from the words of the files, and what the navigator measures for all of them.
const KINDS_BY_WORDS: [&str; 6] = ["where", "value", "list", "howto", "flow", "explain"];
const MEASURED_OF_WORDS: [&str; 21] = [
    "best_line_score",
    "search_score",
    "words_on_line",
    "words_in_passage",
    "words_adjacent",
    "from_docs",
    "subject_resolved",
    "words_in_a_chunk",
    "words_in_source",
    "words_in_code",
    "absent_uncommon_share",
    "absent_everyday_share",
    "uncommon_words_not_in_code",
    "most_words_together",
    "in_other_language",
    "is_follow_up",
    "adds_something",
    "rarest_word_shown",
    "rarest_word_in_source",
    "any_words_adjacent",
    "definition_found",
];

/// The variant of the model that says whether the repository has an answer, and what that may see. It is not told
/// "where" from "how", or it would learn which of them the questions with no answer happened to use.
pub fn of_answerable<'a>(kind: &'a str, inputs: &'a Inputs) -> (&'a str, Vec<(&'a str, f32)>) {
    let is_by_words = KINDS_BY_WORDS.contains(&kind);
    let is_seen = |name: &&str| {
        !is_by_words
            || MEASURED_OF_WORDS.contains(name)
            || MEASURED_BY_HOST.contains(name) && *name != "kind_chance"
    };
    let named = inputs.iter().map(|(name, value)| (name.as_str(), *value as f32));
    (if is_by_words { "" } else { kind }, named.filter(|(name, _)| is_seen(name)).collect())
}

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

    fn answerable(&self) -> f32 {
        let (variant, inputs) = of_answerable(self.answered_as().unwrap_or_default(), &self.inputs);
        chance(Network::read(ANSWERABLE, variant).score_of(inputs))
    }

    /// False means "not found here".
    pub fn is_enough(&self) -> bool {
        let is_answerable = match self.answered_as() {
            Some("overview" | "why" | "change" | "people") => self.answerable() >= NOT_FOUND_BELOW,
            // The others rest on the words of the files, and have none to rest on.
            Some(_)
                if self.inputs["absent_share"] >= 1.0 && !self.inputs.contains_key("list_has_entries") =>
            {
                false
            }
            Some(_) => self.answerable() >= NOT_FOUND_BELOW,
            None => self.inputs["score"] >= LEAST_SCORE && self.inputs["absent_share"] < 0.5,
        };
        self.has_evidence && is_answerable
    }

    /// Its value is to two places, as it is shown, and never a certainty.
    pub fn term(&self) -> Term {
        let chance = self.chance(if self.answered_as().is_some() { ANSWERED } else { ANSWERED_UNREPORTED });
        let chance =
            if self.is_enough() { chance } else { chance.min(self.answerable()).min(NOT_FOUND_BELOW - 0.01) };
        let term = if self.has_evidence {
            Term::new("evidence", (f64::from(chance) * 100.0).round().min(99.0) / 100.0, self.in_words())
        } else {
            Term::new("evidence", 0.0, "nothing matched")
        };
        Term { inputs: self.inputs.clone(), ..term }
    }

    fn in_words(&self) -> String {
        if !self.is_enough() {
            let lacks_a_word = self.inputs.get("any_absent").is_some_and(|absent| *absent >= 0.5);
            return if lacks_a_word { LACKS_A_WORD } else { "no place fits the question well enough" }
                .to_owned();
        }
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
