//! Takes the source text out of what a names-only stage sees.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use crate::Ledger;
use crate::citation::splits_word;
use crate::types::{CaseFile, Commit, Evidence};

/// A run is this many consecutive characters. No run of the evidence's content gets through.
const RUN: usize = 40;
const REMOVED: &str = "[source removed]";

/// What stands in backticks and has a space is code, however short, and not a name.
fn remove_code(text: &mut String) {
    let parts = text.split('`').zip([false, true].into_iter().cycle());
    let kept = parts
        .map(|(part, is_code)| if is_code && part.contains(char::is_whitespace) { REMOVED } else { part });
    *text = Vec::from_iter(kept).join("`");
}

/// Knows the content of the evidence and the quotes taken from it.
#[derive(Default)]
pub(crate) struct Redactor {
    /// Hashes of every run, both as written and with its white space folded.
    runs: HashSet<u64>,
    /// How much of the ledger is in `runs`.
    known: usize,
    quotes: Vec<String>,
}

impl Redactor {
    pub fn new(ledger: &Ledger, mut quotes: Vec<String>) -> Self {
        quotes.retain(|quote| quote.chars().any(char::is_alphanumeric));
        // A short quote may be part of a longer one, which must go first to be recognised.
        quotes.sort_by_key(|quote| std::cmp::Reverse(quote.len()));
        let mut redactor = Self { quotes, ..Self::default() };
        redactor.learn_new_evidence(ledger);
        redactor
    }

    /// Learns the evidence that has been entered since the last call.
    pub fn learn_new_evidence(&mut self, ledger: &Ledger) {
        for content in ledger.evidence.iter().skip(self.known).filter_map(|e| e.content.as_deref()) {
            for_each_run(content, |hash, _, _| {
                self.runs.insert(hash);
            });
        }
        self.known = ledger.evidence.len();
    }

    /// The byte ranges of `text` that it shares with the evidence, merged and in order.
    fn shared(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for_each_run(text, |hash, start, end| found.extend(self.runs.contains(&hash).then_some(start..end)));
        found.sort_unstable_by_key(|range| range.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        found
    }

    /// Removes every run that a text shares with the evidence.
    pub fn source(&self, text: &mut String) {
        for range in self.shared(text).into_iter().rev() {
            text.replace_range(range, REMOVED);
        }
    }

    /// Removes quotes as well as runs, from text that an agent wrote.
    fn prose(&self, text: &mut String) {
        // Runs first: taking a quote out of the middle of one would hide the rest of it.
        self.source(text);
        for quote in self.quotes.iter().map(|quote| quote.trim()) {
            let mut places: Vec<usize> = text.match_indices(quote).map(|(at, _)| at).collect();
            places.retain(|&at| !splits_word(text, at) && !splits_word(text, at + quote.len()));
            for at in places.into_iter().rev() {
                text.replace_range(at..at + quote.len(), REMOVED);
            }
        }
    }

    /// A long name or path is itself a run of the source. Its end is kept, which is too short
    /// to be one and still says what it is.
    pub fn name(&self, name: &mut String) {
        if !self.shared(name).is_empty() {
            let skipped = name.chars().count().saturating_sub(RUN - 4);
            *name = "…".chars().chain(name.chars().skip(skipped)).collect();
        }
    }

    /// Redacts each text in a JSON value, which stays well-formed. One with no spaces is a name.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.contains(char::is_whitespace) => self.source(text),
            Value::String(name) => self.name(name),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                fields.retain(|key, _| self.shared(key).is_empty());
                fields.values_mut().for_each(|field| self.json(field));
            }
            _ => {}
        }
    }

    pub fn evidence(&self, evidence: &mut Evidence) {
        evidence.content = None;
        self.name(&mut evidence.name);
        self.name(&mut evidence.path);
    }

    pub fn commit(&self, commit: &mut Commit) {
        self.prose(&mut commit.message);
        self.source(&mut commit.author);
        commit.files_changed.iter_mut().for_each(|path| self.name(path));
    }

    pub fn case(&self, case: &mut CaseFile) {
        // Spelt out, so that a new field cannot be forgotten.
        let CaseFile {
            stage: _,
            repositories: _,
            question,
            keywords,
            conversation,
            findings,
            evidence,
            commits,
            analysis,
            critique,
            verdicts,
            synthesis,
        } = case;
        self.source(question);
        // That of a timeline is a line as it once was, which no evidence holds. The note on a commit may quote one.
        for selection in &mut findings.selections {
            match selection.reason.as_str() {
                "timeline" => selection.subject.clear(),
                "kept" => remove_code(&mut selection.subject),
                _ => {}
            }
        }
        let names = keywords.iter_mut().flat_map(|keyword| [&mut keyword.text, &mut keyword.term]);
        names.chain(findings.selections.iter_mut().map(|s| &mut s.subject)).for_each(|name| self.name(name));
        evidence.iter_mut().for_each(|evidence| self.evidence(evidence));
        commits.iter_mut().for_each(|commit| self.commit(commit));

        let mut prose: Vec<&mut String> = findings.gaps.iter_mut().collect();
        for turn in conversation {
            self.source(&mut turn.question);
            // It may quote evidence that this question's ledger does not hold.
            turn.answer.clear();
        }
        if let Some(analysis) = analysis {
            let texts = analysis.claims.iter_mut().map(|claim| &mut claim.text);
            texts.chain([&mut analysis.hypothesis]).for_each(remove_code);
            prose.extend([&mut analysis.hypothesis, &mut analysis.reasoning, &mut analysis.uncertainty]);
            prose.extend(&mut analysis.gaps);
            for claim in &mut analysis.claims {
                claim.quote.clear();
                prose.extend([&mut claim.text, &mut claim.evidence].into_iter().chain(&mut claim.heading));
            }
        }
        if let Some(critique) = critique {
            prose.extend(
                critique.challenges.iter_mut().flat_map(|c| [&mut c.description, &mut c.checkable_by]),
            );
            prose.extend(critique.missing_files.iter_mut().chain(&mut critique.unchecked_assumptions));
            prose.push(&mut critique.summary);
        }
        prose.extend(verdicts.iter_mut().map(|verdict| &mut verdict.reason));
        prose.extend(synthesis.iter_mut().map(|synthesis| &mut synthesis.answer));
        prose.into_iter().for_each(|text| self.prose(text));
    }
}

/// Calls `each` with the hash and the byte range of every run of `text`. It goes through the text
/// twice, the second time with white space folded, so that re-indented source is recognised too.
fn for_each_run(text: &str, mut each: impl FnMut(u64, usize, usize)) {
    // A rolling hash: each step adds one character, and takes away the one that leaves the run.
    const BASE: u64 = 0x0000_0100_0000_01b3;
    let written: Vec<(usize, char)> = text.char_indices().collect();
    let mut folded: Vec<(usize, char)> =
        written.iter().map(|&(at, c)| (at, if c.is_whitespace() { ' ' } else { c })).collect();
    folded.dedup_by(|next, kept| next.1 == ' ' && kept.1 == ' ');
    let leaving = BASE.wrapping_pow(RUN as u32);
    for characters in [written, folded] {
        let mut hash = 0u64;
        for (place, &(_, c)) in characters.iter().enumerate() {
            hash = hash.wrapping_mul(BASE).wrapping_add(c.into());
            if let Some(gone) = place.checked_sub(RUN) {
                hash = hash.wrapping_sub(leaving.wrapping_mul(characters[gone].1.into()));
            }
            if let Some(first) = (place + 1).checked_sub(RUN) {
                each(hash, characters[first].0, characters.get(place + 1).map_or(text.len(), |next| next.0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SOURCE: &str =
        "def total(items, rate):\n    tax = round_half_up(subtotal * rate)\n    return subtotal + tax  # ☃";

    fn redacted(source: &str, quotes: &[&str], text: &str) -> String {
        let mut ledger = Ledger::default();
        ledger.enter_evidence(Evidence { content: Some(source.to_owned()), ..Evidence::default() });
        let mut text = text.to_owned();
        Redactor::new(&ledger, quotes.iter().map(|q| q.to_string()).collect()).prose(&mut text);
        text
    }

    #[test]
    fn pasted_source_is_removed_even_when_its_lines_are_joined() {
        let text = "See> tax = round_half_up(subtotal * rate) return subtotal + tax # ☃!";
        assert_eq!(redacted(SOURCE, &[], text), "See>[source removed]!");
    }

    #[test]
    fn a_short_quote_is_removed_but_not_from_inside_a_word() {
        assert_eq!(redacted(SOURCE, &["tax"], "tax in the syntax"), "[source removed] in the syntax");
    }

    #[test]
    fn names_and_short_overlaps_stay() {
        let text = "`total` calls round_half_up(subtotal * rate) once";
        assert_eq!(redacted(SOURCE, &[], text), text);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_run_of_the_source_survives(source in "[ab☃ \n]{40,120}", cut in 0..40usize, noise in "[ab☃ ]{0,30}") {
            let pasted: String = source.chars().skip(cut).collect();
            let result = redacted(&source, &[], &format!("{noise}{pasted}{noise}"));
            let characters: Vec<char> = source.chars().collect();
            for run in characters.windows(RUN) {
                prop_assert!(!result.contains(&String::from_iter(run)));
            }
        }
    }
}
