//! Reads a question: its words, the symbols that it names, and the kind of file that it wants.

use inquest_words::is_stop_word;

use super::{vocabulary, wishes};
use crate::Purpose;

/// Only a pasted log is longer, and what matters in one is at its start and its end.
const MOST_BYTES: usize = 16_000;
const MOST_KEYWORDS: usize = 150;
const MOST_SYMBOLS: usize = 12;
const VAGUE_EMPHASIS: f32 = 0.3;
const JOINED_EMPHASIS: f32 = 0.5;
/// What people call a repository as a whole.
const WHOLES: [&str; 8] =
    ["project", "repository", "repo", "codebase", "library", "tool", "program", "overview"];

pub struct Question {
    pub text: String,
    pub concepts: Vec<Concept>,
    pub symbols: Vec<String>,
    /// Whether it is about one name and nothing else: `total`, or "who calls `total`?".
    pub is_symbol: bool,
    /// Whether it asks what the whole repository is.
    pub is_overview: bool,
    /// From 0 for a few search words to 1 for a paragraph.
    pub wordiness: f32,
    wishes: Vec<(Purpose, f32)>,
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
    pub emphasis: f32,
}

impl Question {
    pub fn new(text: &str) -> Question {
        let text = abridged(text.trim());
        let mut concepts = Vec::new();
        for (found, term) in inquest_words::keywords(&text).into_iter().take(MOST_KEYWORDS) {
            let word = found.text.to_lowercase();
            let variants = if found.compound { Vec::new() } else { vocabulary::variants(&word, &term) };
            let emphasis = if vocabulary::is_vague(&word, &term) { VAGUE_EMPHASIS } else { 1.0 };
            concepts.push(Concept {
                text: found.text.to_owned(),
                word,
                term,
                variants,
                joined: false,
                emphasis,
            });
        }
        let wordiness = ((concepts.len() as f32 - 4.0) / 8.0).clamp(0.0, 1.0);
        let mut words = Vec::new();
        inquest_words::words(&text, |word| words.extend((!word.compound).then_some(word.text)));
        close_up_particles(&words, &mut concepts);
        join_neighbours(&words, &mut concepts);

        let bare = text.trim_matches(['`', '"', '\'']).trim_end_matches("()");
        let spaceless =
            !bare.contains(|c: char| c.is_whitespace() || c == '/' || inquest_words::is_ideograph(c));
        let is_bare = spaceless && !bare.is_empty();
        let symbols = if is_bare { vec![bare.to_owned()] } else { symbols(&text) };
        let subjects = || concepts.iter().filter(|concept| !concept.joined && !concept.is_vague());
        let says_only = |symbol: &str| subjects().all(|concept| symbol.contains(&concept.text));
        let is_symbol = is_bare || matches!(symbols.as_slice(), [symbol] if says_only(symbol));
        let is_whole = |concept: &Concept| WHOLES.contains(&concept.word.as_str());
        let is_overview = !is_bare && concepts.iter().any(is_whole) && subjects().all(is_whole);
        let wishes = wishes::wishes(&text, &words, wordiness);
        Question { text, concepts, symbols, is_symbol, is_overview, wordiness, wishes }
    }

    /// From 0 to 1: how much it asks for this kind of file.
    pub fn wish_for(&self, purpose: Purpose) -> f32 {
        self.wishes.iter().find(|wish| wish.0 == purpose).map_or(0.0, |wish| wish.1)
    }
}

impl Concept {
    pub fn is_vague(&self) -> bool {
        self.emphasis == VAGUE_EMPHASIS
    }

    /// Its own term, then its variants.
    pub fn terms(&self) -> impl Iterator<Item = (&str, f32)> {
        let variants = self.variants.iter().map(|(term, sureness)| (term.as_str(), *sureness));
        [(self.term.as_str(), 1.0)].into_iter().chain(variants)
    }
}

fn abridged(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return text.to_owned();
    }
    let [head, tail] = [MOST_BYTES / 2, text.len() - MOST_BYTES / 2].map(|at| text.floor_char_boundary(at));
    format!("{}\n{}", &text[..head], &text[tail..])
}

/// Lets "falls back" match `fallback`, and "log in" `login`.
fn close_up_particles(words: &[&str], concepts: &mut Vec<Concept>) {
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
fn symbols(text: &str) -> Vec<String> {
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
