//! Reads a question: its words, the symbols and places that it names, and the kind of file it wants.

use inquest_words::Word;

use super::{k, variants};
use crate::Purpose;

/// Only a pasted log is longer, and what matters in one is at its start and its end.
const MOST_BYTES: usize = 16_000;
const MOST_KEYWORDS: usize = 150;
const MOST_SYMBOLS: usize = 12;

pub struct Question {
    pub text: String,
    pub concepts: Vec<Concept>,
    pub symbols: Vec<String>,
    /// Whether it is one name and nothing else.
    pub is_symbol: bool,
    /// The purposes of file that it asks for in so many words.
    pub wants: Vec<Purpose>,
    /// From 0 for a few search words to 1 for a paragraph.
    pub wordiness: f32,
}

/// One thing that the question speaks of.
pub struct Concept {
    pub word: String,
    pub term: String,
    /// Other terms that code may have for it, each with how surely it means the same.
    pub variants: Vec<(String, f32)>,
    /// Whether it is two neighbouring words of the question run together, as an identifier has them.
    pub joined: bool,
    pub compound: bool,
    pub emphasis: f32,
}

impl Question {
    pub fn new(text: &str) -> Question {
        let text = abridged(text.trim());
        let keywords = inquest_words::keywords(&text);
        let mut concepts: Vec<Concept> = Vec::new();
        for (word, term) in keywords.into_iter().take(MOST_KEYWORDS) {
            let lower = word.text.to_lowercase();
            let variants = if word.compound { Vec::new() } else { variants::of(&lower, &term) };
            let emphasis = if word.compound { k("compound", 1.0) } else { 1.0 }
                / (1.0 + k("decay", 0.0) * concepts.len() as f32);
            concepts.push(Concept {
                word: lower,
                term,
                variants,
                joined: false,
                compound: word.compound,
                emphasis,
            });
        }
        let wordiness = ((concepts.len() as f32 - 4.0) / 8.0).clamp(0.0, 1.0);
        join_neighbours(&text, &mut concepts);

        let bare = text.trim_matches(['`', '"', '\'']).trim_end_matches("()");
        let is_symbol = !bare.is_empty() && !bare.contains(|c: char| c.is_whitespace() || c == '/');
        let symbols = if is_symbol { vec![bare.to_owned()] } else { symbols(&text) };
        Question { wants: wants(&text, wordiness), concepts, symbols, is_symbol, wordiness, text }
    }
}

fn abridged(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return text.to_owned();
    }
    let (head, tail) =
        (text.floor_char_boundary(MOST_BYTES / 2), text.floor_char_boundary(text.len() - MOST_BYTES / 2));
    format!("{}\n{}", &text[..head], &text[tail..])
}

/// The words of a text that are not themselves made of words, in order.
pub fn simple_words(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    inquest_words::words(text, |word| found.extend((!word.compound).then_some(word.text)));
    found
}

fn join_neighbours(text: &str, concepts: &mut Vec<Concept>) {
    let words = simple_words(text);
    for run in words.windows(2).chain(words.windows(3)).take(2 * MOST_KEYWORDS) {
        if run.iter().any(|word| !word.is_ascii())
            || inquest_words::is_stop_word(run[0])
            || inquest_words::is_stop_word(run[run.len() - 1])
        {
            continue;
        }
        let word = run.concat().to_lowercase();
        let term = inquest_words::term(Word { text: &word, compound: true });
        if concepts.iter().all(|concept| concept.term != term) {
            concepts.push(Concept {
                word,
                term,
                variants: Vec::new(),
                joined: true,
                compound: true,
                emphasis: k("joined", 0.5),
            });
        }
    }
}

/// What is written as code, and capitalised words inside a sentence, which may be types.
fn symbols(text: &str) -> Vec<String> {
    let mut found = inquest_words::symbols(text);
    let words: Vec<&str> = text.split_whitespace().collect();
    for pair in words.windows(2) {
        let word = pair[1].trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches("'s");
        let capitalised = word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric);
        if capitalised
            && !pair[0].ends_with(['.', '?', '!'])
            && !inquest_words::is_stop_word(word)
            && !found.contains(&word)
        {
            found.push(word);
        }
    }
    found.into_iter().take(MOST_SYMBOLS).map(str::to_owned).collect()
}

/// Phrases that ask for a kind of file. A lone "test" or "config" is not one: much source code is about those.
const WISHES: &[(Purpose, &str)] = &[
    (
        Purpose::Test,
        "tests for|tests of|test for|tested|which tests|which test|what tests|unit test|unit tests|\
        integration test|integration tests|tests that|tests cover|test that|specs for|测试用例|的测试|のテスト",
    ),
    (
        Purpose::Docs,
        "docs|documentation|documented|readme|changelog|release notes|guide|tutorial|faq|licence|\
        license|licensed|contribute|contributing|do i install|to install|getting started|文档|ドキュメント",
    ),
    (
        Purpose::Example,
        "example of|examples of|example for|examples for|an example|sample code|demo|benchmark|\
        benchmarks|示例|サンプル",
    ),
    (
        Purpose::Config,
        "ci|github actions|ci workflow|release workflow|dockerfile|docker image|makefile|configured|\
        config file|configuration file|settings file|build script|which dependencies|what dependencies|\
        which version|what version|minimum version|配置文件|設定ファイル",
    ),
];

fn wants(text: &str, wordiness: f32) -> Vec<Purpose> {
    let spaced = format!(" {} ", simple_words(text).join(" ").to_lowercase());
    let said = |phrase: &str| {
        if phrase.is_ascii() { spaced.contains(&format!(" {phrase} ")) } else { text.contains(phrase) }
    };
    let _ = wordiness;
    WISHES.iter().filter(|(_, phrases)| phrases.split('|').any(said)).map(|(purpose, _)| *purpose).collect()
}
