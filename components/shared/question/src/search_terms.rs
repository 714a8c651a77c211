//! Turns a question into what a search looks for: concepts, symbols and kinds of file.

use std::collections::HashMap;

use inquest_words::{Word, is_ideograph, is_stop_word};

use crate::file_kinds::{self, FileKind};
use crate::report::{self, Part};
use crate::{languages, typos, vocabulary};

/// Only a pasted log is longer, and what matters in one is at its start and its end.
const MOST_BYTES: usize = 16_000;
const MOST_KEYWORDS: usize = 80;
const MOST_JOINED: usize = 60;
const MOST_SYMBOLS: usize = 24;
const JOINED_EMPHASIS: f32 = 0.5;
/// What people call a repository as a whole.
const REPOSITORY_WORDS: [&str; 8] =
    ["project", "repository", "repo", "codebase", "library", "tool", "program", "overview"];
/// The marks that a quoted passage stands between.
const QUOTATION_MARKS: [char; 6] = ['"', '`', '“', '”', '「', '」'];

pub struct SearchTerms {
    /// The question, trimmed, and without its middle if it is very long.
    pub text: String,
    /// Its lines, each with what it is.
    pub parts: Vec<(Part, String)>,
    /// Whether it has a title and more of its author's words, as a bug report has.
    pub is_report: bool,
    /// The language that it is in, such as "Spanish", if that is not English.
    pub other_language: Option<&'static str>,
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
#[derive(Clone, Debug)]
pub struct Concept {
    /// As the question has it.
    pub text: String,
    /// Lowercased.
    pub word: String,
    pub term: String,
    /// Other terms that code may have for it, each with how surely it means the same.
    pub variants: Vec<(String, f32)>,
    /// Terms that code may have in its place, such as `remove` for "delete", each with how much it says. A
    /// repository that has only these does not have the concept.
    pub related: Vec<(String, f32)>,
    /// Whether it is neighbouring words of the question run together, as an identifier has them.
    pub joined: bool,
    /// How much it counts: 1, or less if it is vague, joined, or in the body of a report.
    pub emphasis: f32,
    /// Whether pasted text has it in its title, and in its code.
    pub in_title: bool,
    pub in_code: bool,
    is_vague: bool,
}

impl SearchTerms {
    pub(crate) fn new(question: &str) -> SearchTerms {
        let text = abridged(question.trim());
        let parts = report::parts(&text);
        let mut concepts = keyword_concepts(&parts);
        let sentences = text_of(&parts, &[Part::Title, Part::Prose, Part::Message]);
        let other_language = languages::other_than_english(&sentences);
        if let Some(language) = other_language {
            translate(language, &sentences, &mut concepts);
        }
        let words = concepts.iter().filter(|it| !it.is_vague || !it.word.starts_with(is_ideograph)).count();
        let wordiness = ((words as f32 - 4.0) / 8.0).clamp(0.0, 1.0);
        let is_report = report::is_report(&parts);
        join_particles(&simple_words(&sentences), &mut concepts);
        join_neighbours(&simple_words(&sentences), &mut concepts);

        let single_word = single_word(&text);
        let is_single_word = single_word.is_some();
        let likely_symbols = single_word.map_or_else(|| likely_symbols(&parts), |word| vec![word.to_owned()]);
        let is_about_one_symbol = match likely_symbols.as_slice() {
            [symbol] if !is_report => {
                is_single_word || subjects(&concepts).all(|concept| symbol.contains(&concept.text))
            }
            _ => false,
        };
        // A report asks for the code that is at fault, whatever docs and tests it speaks of.
        let asking = if is_report { "" } else { &sentences };
        let requested_files = file_kinds::requested(asking, &simple_words(asking), wordiness);
        SearchTerms {
            text,
            parts,
            is_report,
            other_language,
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

    /// What may quote a message, cut at its quotation marks. Each piece comes with whether it stands inside
    /// them. The code of a report is left out, since its strings are its author's.
    pub fn quoted_and_unquoted_parts(&self) -> impl Iterator<Item = (&str, bool)> {
        let may_quote = |part: &Part| match part {
            Part::Title | Part::Prose | Part::Message => true,
            Part::Code | Part::Log => !self.is_report,
        };
        let lines = self.parts.iter().filter(move |(part, _)| may_quote(part));
        lines.flat_map(|(_, line)| line.split(QUOTATION_MARKS).zip([false, true].into_iter().cycle()))
    }

    /// Whether its only subject is the repository as a whole, as in "what does this project do?".
    pub fn is_about_the_repository(&self) -> bool {
        let means_repository = |concept: &Concept| REPOSITORY_WORDS.contains(&concept.word.as_str());
        !self.is_single_word
            && self.concepts.iter().any(means_repository)
            && subjects(&self.concepts).all(means_repository)
    }
}

impl Concept {
    /// Whether code that lacks it may still be what was asked for. A default is seldom called one.
    pub fn may_be_unwritten(&self) -> bool {
        self.is_vague || self.term == "default"
    }

    /// The terms that it may have been meant as, if it is mistyped or an unusual plural.
    pub fn corrections(&self) -> Vec<String> {
        let words = typos::corrections(&self.word, &self.term);
        let mut terms: Vec<String> = words.iter().map(|word| vocabulary::term(word)).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn add_variants(&mut self, variants: Vec<(String, f32)>) {
        for variant in variants {
            if self.terms().all(|(known, _)| known != variant.0) {
                self.variants.push(variant);
            }
        }
    }

    /// Its own term, then its variants.
    pub fn terms(&self) -> impl Iterator<Item = (&str, f32)> {
        let variants = self.variants.iter().map(|(term, certainty)| (term.as_str(), *certainty));
        [(self.term.as_str(), 1.0)].into_iter().chain(variants)
    }
}

/// The concepts that say what the question is about.
fn subjects(concepts: &[Concept]) -> impl Iterator<Item = &Concept> {
    concepts.iter().filter(|concept| !concept.joined && !concept.is_vague)
}

fn text_of(parts: &[(Part, String)], wanted: &[Part]) -> String {
    let lines = parts.iter().filter(|(part, _)| wanted.contains(part));
    lines.map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n")
}

/// Where a question has one keyword.
struct Mentions<'a> {
    keyword: Word<'a>,
    term: String,
    in_title: bool,
    in_code: bool,
    /// The lines after the title that have it, with those of code and of logs counting for less.
    lines: f32,
}

impl Mentions<'_> {
    /// From 0 to 1. A title has the words that matter, and a body repeats them.
    fn prominence(&self) -> f32 {
        let repetition = self.lines / (self.lines + 2.0);
        if self.in_title { 0.8 + 0.2 * repetition } else { 0.75 * repetition }
    }
}

fn mentions(parts: &[(Part, String)]) -> Vec<Mentions<'_>> {
    let mut all: Vec<Mentions> = Vec::new();
    let mut places = HashMap::new();
    for (part, line) in parts {
        for (keyword, term) in inquest_words::keywords(line) {
            if parts.len() > 1 && (is_stop_word(keyword.text) || keyword.text.len() == 1) {
                continue;
            }
            let place = *places.entry(term.clone()).or_insert(all.len());
            if place == all.len() {
                all.push(Mentions { keyword, term, in_title: false, in_code: false, lines: 0.0 });
            }
            all[place].in_title |= *part == Part::Title;
            all[place].in_code |= *part == Part::Code;
            all[place].lines += match part {
                Part::Title => 0.0,
                Part::Prose | Part::Message => 1.0,
                Part::Code => 0.5,
                Part::Log => 0.15,
            };
        }
    }
    all
}

/// In the order written. Of too many, the most prominent are kept.
fn keyword_concepts(parts: &[(Part, String)]) -> Vec<Concept> {
    let mut all: Vec<_> = mentions(parts).into_iter().enumerate().collect();
    all.sort_by(|a, b| b.1.prominence().total_cmp(&a.1.prominence()));
    all.truncate(MOST_KEYWORDS);
    let highest = all.first().map_or(1.0, |(_, first)| first.prominence());
    all.sort_by_key(|(place, _)| *place);

    let mut concepts = Vec::new();
    for (_, mentions) in all {
        let prominence = mentions.prominence() / highest;
        let Mentions { keyword, term, in_title, in_code, .. } = mentions;
        let word = keyword.text.to_lowercase();
        let emphasis = vocabulary::emphasis(&word, &term);
        let is_vague = emphasis <= vocabulary::VAGUE_EMPHASIS;
        let has_relatives = word.is_ascii() && !keyword.compound && !is_vague && prominence > 0.5;
        concepts.push(Concept {
            text: keyword.text.to_owned(),
            variants: if keyword.compound { Vec::new() } else { vocabulary::variants(&word, &term) },
            related: if has_relatives { vocabulary::related(&term) } else { Vec::new() },
            word,
            term,
            joined: false,
            emphasis: emphasis * prominence,
            in_title,
            in_code,
            is_vague,
        });
    }
    concepts
}

/// Drops the small words of another language, and gives the rest their English terms as variants.
fn translate(language: &str, text: &str, concepts: &mut Vec<Concept>) {
    concepts.retain(|concept| !languages::is_small_word(language, &concept.word));
    for concept in concepts.iter_mut().filter(|concept| !concept.word.starts_with(is_ideograph)) {
        concept.add_variants(languages::english_terms(language, &concept.word));
    }
    // Text without spaces is searched by pairs of characters. A word's first pair stands for it.
    let words = languages::ideographic_words(text);
    for concept in concepts.iter_mut().filter(|concept| concept.word.starts_with(is_ideograph)) {
        concept.is_vague = languages::is_between_words(&concept.word)
            || words.iter().any(|(word, _)| concept.word.chars().any(|c| word.contains(c)));
    }
    for (word, english) in words {
        let stands_for = |it: &&mut Concept| word.starts_with(&it.word) || it.word.contains(word);
        if let Some(concept) = concepts.iter_mut().find(stands_for) {
            concept.is_vague = false;
            concept.add_variants(english);
        }
    }
    for concept in concepts.iter_mut().filter(|concept| concept.is_vague) {
        concept.emphasis = concept.emphasis.min(vocabulary::LEAST_EMPHASIS);
    }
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
    let keywords = concepts.len();
    let runs = (0..words.len()).flat_map(|at| [words.get(at..at + 2), words.get(at..at + 3)]).flatten();
    let runs = runs.filter(|run| !is_stop_word(run[0]) && !is_stop_word(run[run.len() - 1]));
    for run in runs.take(MOST_JOINED) {
        let word = run.concat().to_lowercase();
        let term = vocabulary::term(&word);
        if !word.is_ascii() || concepts.iter().any(|concept| concept.term == term) {
            continue;
        }
        let is_in_run = |concept: &&Concept| run.contains(&concept.text.as_str());
        let members = || concepts[..keywords].iter().filter(is_in_run);
        concepts.push(Concept {
            text: run.join(" "),
            word,
            term,
            variants: Vec::new(),
            related: Vec::new(),
            joined: true,
            emphasis: JOINED_EMPHASIS
                * members().map(|member| member.emphasis).fold(vocabulary::LEAST_EMPHASIS, f32::max),
            in_title: members().filter(|member| member.in_title).count() >= 2,
            in_code: false,
            is_vague: false,
        });
    }
}

/// What is written as code, and capitalised words inside a sentence, which may be types. Those of sentences
/// come before those of pasted code.
fn likely_symbols(parts: &[(Part, String)]) -> Vec<String> {
    let sentences = text_of(parts, &[Part::Title, Part::Prose, Part::Message]);
    let code = text_of(parts, &[Part::Code]);
    let mut found = inquest_words::symbols(&sentences);
    for line in sentences.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        for pair in words.windows(2).filter(|pair| !pair[0].ends_with(['.', '?', '!'])) {
            let word = pair[1].trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches("'s");
            let capitalised = word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric);
            if capitalised && !is_stop_word(word) && !found.contains(&word) {
                found.push(word);
            }
        }
    }
    let called = code.split('(').filter_map(|before| {
        before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| name.len() > 2)
    });
    for symbol in inquest_words::symbols(&code).into_iter().chain(called).take(4 * MOST_SYMBOLS) {
        if !found.iter().take(5 * MOST_SYMBOLS).any(|known| known.ends_with(symbol)) {
            found.push(symbol);
        }
    }
    found.into_iter().take(MOST_SYMBOLS).map(str::to_owned).collect()
}

#[test]
fn a_question_in_another_language_has_english_variants_and_no_small_words() {
    for question in ["¿Dónde se guarda la contraseña?", "密码保存在哪里", "パスワードはどこに保存されますか"]
    {
        let terms = SearchTerms::new(question);
        assert_eq!(subjects(&terms.concepts).count(), 2, "{question}");
        assert!(
            subjects(&terms.concepts).any(|it| it.terms().any(|(term, _)| term == "password")),
            "{question}"
        );
    }
}

#[test]
fn the_title_of_a_report_counts_most_and_its_log_least() {
    let terms = SearchTerms::new(
        "Coupons vanish\nThe docs for the basket page say that old vouchers stack.\n```\nwallet.redeem(\"a gift\")\n```\n\
         at ledger (a.js:3)",
    );
    let emphasis = |word| terms.concepts.iter().find(|concept| concept.word == word).unwrap().emphasis;
    assert!(["coupons", "vouchers", "wallet", "ledger"].map(emphasis).is_sorted_by(|a, b| a > b));
    assert!(terms.is_report && terms.request_for(FileKind::Docs) == 0.0);
    assert_eq!(terms.likely_symbols, ["wallet.redeem"]);
    assert!(terms.quoted_and_unquoted_parts().all(|(text, _)| !text.contains("gift")));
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
