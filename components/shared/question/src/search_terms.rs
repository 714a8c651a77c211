//! Turns a question into what a search looks for: concepts, symbols and kinds of file.

use inquest_words::is_stop_word;

use crate::file_kinds::{self, FileKind};
use crate::vocabulary;

/// Only a pasted log is longer, and what matters in one is at its start and its end.
const MOST_BYTES: usize = 16_000;
const MOST_KEYWORDS: usize = 150;
const MOST_SYMBOLS: usize = 12;
const VAGUE_EMPHASIS: f32 = 0.3;
const JOINED_EMPHASIS: f32 = 0.5;
/// The marks that a quoted passage stands between.
const QUOTATION_MARKS: [char; 6] = ['"', '`', '“', '”', '「', '」'];

pub struct SearchTerms {
    /// The question, trimmed, and without its middle if it is very long.
    pub text: String,
    pub concepts: Vec<Concept>,
    /// What is written as code, and capitalised words that may be types.
    pub likely_symbols: Vec<String>,
    /// Whether the whole question is one word or name.
    pub is_single_word: bool,
    /// From 0 for a few search words to 1 for a paragraph.
    pub wordiness: f32,
    /// Whether it is about one name and nothing else: `total`, or "who calls `total`?".
    pub is_about_one_symbol: bool,
    requested_files: Vec<(FileKind, f32)>,
}

/// One thing that the question speaks of.
pub struct Concept {
    /// As the question has it.
    pub text: String,
    /// Lowercased.
    pub word: String,
    pub term: String,
    /// Other terms that code may have for it, each with how surely it means the same.
    pub variants: Vec<(String, f32)>,
    /// Whether it is neighbouring words of the question run together, as an identifier has them.
    pub joined: bool,
    /// How much it counts: 1, or less if it is vague or joined.
    pub emphasis: f32,
}

impl SearchTerms {
    pub(crate) fn new(question: &str) -> SearchTerms {
        let text = abridged(question.trim());
        let mut concepts = keyword_concepts(&text);
        let wordiness = ((concepts.len() as f32 - 4.0) / 8.0).clamp(0.0, 1.0);
        let words = simple_words(&text);
        join_particles(&words, &mut concepts);
        join_neighbours(&words, &mut concepts);

        let single_word = single_word(&text);
        let is_single_word = single_word.is_some();
        let likely_symbols = single_word.map_or_else(|| likely_symbols(&text), |word| vec![word.to_owned()]);
        let is_about_one_symbol = match likely_symbols.as_slice() {
            [symbol] => is_single_word || subjects(&concepts).all(|concept| symbol.contains(&concept.text)),
            _ => false,
        };
        let requested_files = file_kinds::requested(&text, &words, wordiness);
        SearchTerms {
            text,
            concepts,
            likely_symbols,
            is_single_word,
            wordiness,
            is_about_one_symbol,
            requested_files,
        }
    }

    /// From 0 to 1: how strongly the question asks for this kind of file.
    pub fn request_for(&self, kind: FileKind) -> f32 {
        let request = self.requested_files.iter().find(|(requested, _)| *requested == kind);
        request.map_or(0.0, |(_, strength)| *strength)
    }

    /// The text cut at its quotation marks. Each part comes with whether it stands inside them.
    pub fn quoted_and_unquoted_parts(&self) -> impl Iterator<Item = (&str, bool)> {
        self.text.split(QUOTATION_MARKS).zip([false, true].into_iter().cycle())
    }

    /// The concepts that say what the question is about.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = &Concept> {
        subjects(&self.concepts)
    }
}

impl Concept {
    pub fn is_vague(&self) -> bool {
        self.emphasis == VAGUE_EMPHASIS
    }

    /// Its own term, then its variants.
    pub fn terms(&self) -> impl Iterator<Item = (&str, f32)> {
        let variants = self.variants.iter().map(|(term, certainty)| (term.as_str(), *certainty));
        [(self.term.as_str(), 1.0)].into_iter().chain(variants)
    }
}

fn subjects(concepts: &[Concept]) -> impl Iterator<Item = &Concept> {
    concepts.iter().filter(|concept| !concept.joined && !concept.is_vague())
}

fn keyword_concepts(text: &str) -> Vec<Concept> {
    let mut concepts = Vec::new();
    for (keyword, term) in inquest_words::keywords(text).into_iter().take(MOST_KEYWORDS) {
        let word = keyword.text.to_lowercase();
        let variants = if keyword.compound { Vec::new() } else { vocabulary::variants(&word, &term) };
        let emphasis = if vocabulary::is_vague(&word, &term) { VAGUE_EMPHASIS } else { 1.0 };
        concepts.push(Concept {
            text: keyword.text.to_owned(),
            word,
            term,
            variants,
            joined: false,
            emphasis,
        });
    }
    concepts
}

/// The words of a text, with an identifier given as its parts alone.
fn simple_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    inquest_words::words(text, |word| words.extend((!word.compound).then_some(word.text)));
    words
}

/// The text without quotation marks and `()`, if what is left is one word or name.
fn single_word(text: &str) -> Option<&str> {
    let bare = text.trim_matches(['`', '"', '\'']).trim_end_matches("()");
    let has_several =
        bare.contains(|c: char| c.is_whitespace() || c == '/' || inquest_words::is_ideograph(c));
    (!has_several && !bare.is_empty()).then_some(bare)
}

fn abridged(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return text.to_owned();
    }
    let [head, tail] = [MOST_BYTES / 2, text.len() - MOST_BYTES / 2].map(|at| text.floor_char_boundary(at));
    format!("{}\n{}", &text[..head], &text[tail..])
}

/// Lets "falls back" match `fallback`, and "log in" `login`.
fn join_particles(words: &[&str], concepts: &mut Vec<Concept>) {
    const PARTICLES: [&str; 8] = ["back", "down", "in", "off", "out", "over", "through", "up"];
    for pair in words.windows(2).take(2 * MOST_KEYWORDS).filter(|pair| PARTICLES.contains(&pair[1])) {
        let verb = vocabulary::term(pair[0]);
        if let Some(concept) = concepts.iter_mut().find(|concept| concept.term == verb) {
            concept.variants.push((vocabulary::term(&format!("{verb}{}", pair[1])), 1.0));
            concepts.retain(|concept| concept.word != pair[1]);
        }
    }
}

/// Lets "error handler" match `error_handler` and `errorhandler` above the two words apart.
fn join_neighbours(words: &[&str], concepts: &mut Vec<Concept>) {
    for run in words.windows(2).chain(words.windows(3)).take(2 * MOST_KEYWORDS) {
        let word = run.concat().to_lowercase();
        if !word.is_ascii() || is_stop_word(run[0]) || is_stop_word(run[run.len() - 1]) {
            continue;
        }
        let term = vocabulary::term(&word);
        if concepts.iter().all(|concept| concept.term != term) {
            concepts.push(Concept {
                text: run.join(" "),
                word,
                term,
                variants: Vec::new(),
                joined: true,
                emphasis: JOINED_EMPHASIS,
            });
        }
    }
}

/// What is written as code, and capitalised words inside a sentence, which may be types.
fn likely_symbols(text: &str) -> Vec<String> {
    let mut found = inquest_words::symbols(text);
    let words: Vec<&str> = text.split_whitespace().collect();
    for pair in words.windows(2).filter(|pair| !pair[0].ends_with(['.', '?', '!'])) {
        let word = pair[1].trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches("'s");
        let capitalised = word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric);
        if capitalised && !is_stop_word(word) && !found.contains(&word) {
            found.push(word);
        }
    }
    found.into_iter().take(MOST_SYMBOLS).map(str::to_owned).collect()
}

#[test]
fn a_question_is_about_one_symbol_only_if_it_has_no_other_subject() {
    let is_about_one = |question| SearchTerms::new(question).is_about_one_symbol;
    assert!(is_about_one("total") && is_about_one("Who calls `Cart.total`?"));
    assert!(!is_about_one("How does `Cart.total` round tax?"));
}

#[test]
fn asking_for_a_kind_of_file_counts_for_more_than_a_hint() {
    let request = |question| SearchTerms::new(question).request_for(FileKind::Test);
    assert_eq!(["tests for tax", "the tax test file", "the test client"].map(request), [1.0, 0.4, 0.0]);
}
