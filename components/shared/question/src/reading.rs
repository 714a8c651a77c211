//! The one place to ask what a question says.

use std::cell::OnceCell;

use inquest_words::Word;

use crate::kinds::{self, Kind};
use crate::places::{self, FileNames, Place};
use crate::search_terms::SearchTerms;
use crate::{follow_up, learned, precedent, subject};

/// A question with more words than this is nothing like those that the models of its subject and its lines were fitted on.
const LONGEST_TRIMMED: usize = 22;
/// With this chance, a question may as well be of a kind that is not its likeliest.
const FAIR_CHANCE: f32 = 0.3;

/// What a question says. Making one is free: each part is worked out when it is asked for.
pub struct Reading<'a> {
    text: &'a str,
    kinds: OnceCell<Vec<(Kind, f32)>>,
    search_terms: OnceCell<SearchTerms>,
}

impl<'a> Reading<'a> {
    pub fn new(text: &'a str) -> Self {
        Reading { text, kinds: OnceCell::new(), search_terms: OnceCell::new() }
    }

    /// The sort of answer that it wants most.
    pub fn kind(&self) -> Kind {
        self.kinds()[0].0
    }

    /// The chance of each kind, the likeliest first.
    pub fn kinds(&self) -> &[(Kind, f32)] {
        self.kinds.get_or_init(|| {
            if self.has_pasted_text() { vec![(Kind::Issue, 1.0)] } else { kinds::chances(self.text) }
        })
    }

    /// Whether it is a short question with a line end in it.
    fn is_wrapped_question(&self) -> bool {
        self.text.trim().lines().count() == 2 && self.text.trim().ends_with('?') && !self.is_long()
    }

    pub fn chance_of(&self, kind: Kind) -> f32 {
        self.kinds().iter().find(|(other, _)| *other == kind).map_or(0.0, |(_, chance)| *chance)
    }

    /// Whether it may well be of a kind, even if another is likelier.
    pub fn asks(&self, kind: Kind) -> bool {
        self.kind() == kind || self.chance_of(kind) >= FAIR_CHANCE
    }

    /// The words that say what it is about, without question words and chatter. "What is this?" has none. A
    /// question in another language keeps them all, since search knows the language by them.
    pub fn subject(&self) -> String {
        let words = self.text.split_whitespace().count();
        let is_one_name = words == 1 && !self.text.contains('?');
        if is_one_name || self.is_long() || self.has_pasted_text() || self.other_language().is_some() {
            return self.text.to_owned();
        }
        match self.kind() {
            Kind::Flow | Kind::Where | Kind::Value | Kind::List | Kind::HowTo | Kind::Explain | Kind::Why => {
                subject::wide_subject(self.text)
            }
            // These want one name or path, or none.
            _ => subject::subject(self.text),
        }
    }

    /// Whether it is a paragraph, which search reads better whole.
    pub fn is_long(&self) -> bool {
        self.text.split_whitespace().count() > LONGEST_TRIMMED
    }

    /// Whether its subject is one name that is written as code, or its only word.
    pub fn is_about_one_name(&self) -> bool {
        let subject = self.subject();
        let is_one_word = |text: &str| text.split_whitespace().count() == 1;
        is_one_word(self.text) || is_one_word(&subject) && !inquest_words::symbols(&subject).is_empty()
    }

    /// Whether it is a follow-up that leans on an earlier question for its subject.
    pub fn refers_back(&self) -> bool {
        !self.has_pasted_text() && follow_up::refers_back(self.text)
    }

    /// The entry of the last answer that it points at, counted from 0: 1 for "show me the second one".
    pub fn chosen_entry(&self) -> Option<usize> {
        follow_up::chosen_entry(self.text)
    }

    /// What is to be added, if it is not about using what is there: `carrier` for "add a new parcel carrier".
    pub fn new_thing(&self) -> Option<&'a str> {
        precedent::new_thing(self.text)
    }

    /// What a new thing is to be like: `post` for "add a carrier like post".
    pub fn likened_to(&self) -> Option<&'a str> {
        precedent::likened_to(self.text)
    }

    /// Whether it is one word with the extension of a common kind of file, as `cart.py` is and `cart.total` is not.
    pub fn names_a_file(&self) -> bool {
        const EXTENSIONS: &str = "c cc cpp cs go h hpp html java js json jsx kt md php py rb rs scala sh sql swift toml ts tsx vue yaml yml";
        self.text.rsplit_once('.').is_some_and(|(stem, ending)| {
            !stem.is_empty() && EXTENSIONS.split(' ').any(|known| known == ending)
        })
    }

    /// Its words that are not stop words, each with its term, in order and without repeats.
    pub fn keywords(&self) -> Vec<(Word<'a>, String)> {
        inquest_words::keywords(self.text)
    }

    /// The parts of it that are written as code, in order and without repeats.
    pub fn symbols(&self) -> Vec<&'a str> {
        inquest_words::symbols(self.text)
    }

    /// Whether one of its keywords is the name of something: an identifier, a path, or a word with a
    /// capital that does not start the question.
    pub fn is_name(&self, keyword: &str) -> bool {
        let is_capitalised = keyword.contains(char::is_uppercase) && !self.text.starts_with(keyword);
        keyword.contains(['_', '/']) || is_capitalised
    }

    /// Whether several of the repositories that the word tables were learned from have this term.
    pub fn is_everyday_term(term: &str) -> bool {
        learned::emphasis(term).is_some()
    }

    /// Whether it has several lines, as a pasted log or stack trace does.
    pub fn has_pasted_text(&self) -> bool {
        self.text.trim().contains('\n') && !self.is_wrapped_question()
    }

    /// The language that it is in, such as "Spanish", if that is not English.
    pub fn other_language(&self) -> Option<&'static str> {
        self.search_terms().other_language
    }

    /// What a search for it looks for.
    pub fn search_terms(&self) -> &SearchTerms {
        self.search_terms.get_or_init(|| SearchTerms::new(self.text))
    }

    /// The files and lines that it may name. Those of a stack trace come innermost first.
    pub fn places(&self, known: &FileNames) -> Vec<Place> {
        places::innermost_first(&self.search_terms().text, known)
    }

    /// The paths in it that have a known extension and no space, in the order written.
    pub fn file_paths(&self, known: &FileNames) -> Vec<String> {
        places::file_paths(self.text, known)
    }
}
