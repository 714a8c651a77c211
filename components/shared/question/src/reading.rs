//! The one place to ask what a question says.

use inquest_words::Word;

use crate::follow_up;
use crate::kinds::{Kind, impact_subject};
use crate::places::{self, FileNames, Place};
use crate::search_terms::SearchTerms;
use crate::wording::Wording;

/// What a question says. Making one is free: each part is worked out when it is asked for.
pub struct Reading<'a>(Wording<'a>);

impl<'a> Reading<'a> {
    pub fn new(question: &'a str) -> Self {
        Reading(Wording::new(question))
    }

    /// The sort of answer that it wants most.
    pub fn kind(&self) -> Kind {
        Kind::of(&self.0)
    }

    /// Whether it fits a kind, even if another fits better. "Why is the blast radius so large?" is of the
    /// kind [`Kind::Why`], and asks about [`Kind::Impact`] too.
    pub fn asks(&self, kind: Kind) -> bool {
        kind.fits(&self.0)
    }

    /// The question without the words that only say what kind it is.
    pub fn subject(&self) -> String {
        impact_subject(self.0.text).unwrap_or_else(|| self.0.text.to_owned())
    }

    /// Whether it is a follow-up that takes its subject from an earlier question.
    pub fn refers_back(&self) -> bool {
        follow_up::refers_back(&self.0)
    }

    /// Its words that are not stop words, each with its term, in order and without repeats.
    pub fn keywords(&self) -> Vec<(Word<'a>, String)> {
        inquest_words::keywords(self.0.text)
    }

    /// The parts of it that are written as code, in order and without repeats.
    pub fn symbols(&self) -> Vec<&'a str> {
        inquest_words::symbols(self.0.text)
    }

    /// Whether one of its keywords is the name of something: an identifier, a path, or a word with a
    /// capital that does not start the question.
    pub fn is_name(&self, keyword: &str) -> bool {
        let is_capitalised = keyword.contains(char::is_uppercase) && !self.0.text.starts_with(keyword);
        keyword.contains(['_', '/']) || is_capitalised
    }

    /// Whether it has several lines, as a pasted log or stack trace does.
    pub fn has_pasted_text(&self) -> bool {
        self.0.text.trim().contains('\n')
    }

    /// What a search for it looks for.
    pub fn search_terms(&self) -> &SearchTerms {
        self.0.search_terms()
    }

    /// The files and lines that it may name. Those of a stack trace come innermost first.
    pub fn places(&self, known: &FileNames) -> Vec<Place> {
        places::innermost_first(&self.search_terms().text, known)
    }

    /// The paths in it that have a known extension and no space, in the order written.
    pub fn file_paths(&self, known: &FileNames) -> Vec<String> {
        places::file_paths(self.0.text, known)
    }
}

#[test]
fn a_question_that_fits_two_kinds_is_of_the_first_and_asks_both() {
    let reading = Reading::new("Why is the blast radius of `total` so large?");
    assert_eq!(reading.kind(), Kind::Why);
    assert!(reading.asks(Kind::Impact) && !reading.asks(Kind::Callers));
    assert_eq!(Reading::new("How is tax rounded?").kind(), Kind::Explain);
}
