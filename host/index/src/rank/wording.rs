//! Compares a chunk's text with the order of the question's words, which postings do not keep.

use rustc_hash::FxHashMap;

use super::k;
use super::question::{Question, simple_words};

/// Fewer words in a row than this are a coincidence, not a quotation.
const SHORTEST_QUOTATION: usize = 4;

pub struct Wording<'a> {
    /// The question's words, lowercased, with the places that each has.
    places: FxHashMap<String, Vec<usize>>,
    length: usize,
    /// The lengths of the passages that it puts in quotes, by the place of their last word.
    quoted: Vec<(usize, usize)>,
    /// How each keyword starts in any of its forms, and its weight.
    roots: Vec<(&'a str, f32)>,
}

#[derive(Clone, Copy, Default)]
pub struct Likeness {
    /// From 0 to 1: how surely the question quotes the chunk, as it does with an error message.
    pub quotation: f32,
    /// The weight of the keywords that are neighbours in both.
    pub pairs: f32,
    /// The most weight of keywords within a few lines.
    pub window: f32,
}

impl<'a> Wording<'a> {
    pub fn new(question: &'a Question, weights: &[f32]) -> Self {
        let words = tokens(&question.text);
        let mut places = FxHashMap::<String, Vec<usize>>::default();
        for (place, word) in words.iter().enumerate() {
            places.entry(word.to_lowercase()).or_default().push(place);
        }
        let mut quoted = Vec::new();
        let mut seen = 0;
        for (place, passage) in question.text.split(['"', '`', '“', '”', '「', '」']).enumerate() {
            let length = tokens(passage).len();
            seen += length;
            if place % 2 == 1
                && length >= 2
                && passage.contains(|c| c == ' ' || inquest_words::is_ideograph(c))
            {
                quoted.push((seen - 1, length));
            }
        }
        let concepts = question
            .concepts
            .iter()
            .zip(weights)
            .filter(|(concept, weight)| !concept.compound && **weight > 0.0);
        let roots = concepts.map(|(concept, weight)| {
            let shared = concept.word.char_indices().zip(concept.term.chars()).find(|((_, a), b)| a != b);
            (
                &concept.word[..shared.map_or(concept.term.len().min(concept.word.len()), |((at, _), _)| at)],
                *weight,
            )
        });
        Wording { places, length: words.len(), quoted, roots: roots.take(64).collect() }
    }

    pub fn compare(&self, text: &str) -> Likeness {
        let text = &text[..text.floor_char_boundary(20_000)];
        let mut likeness = Likeness { quotation: self.quotation(text), ..Likeness::default() };
        let mut hits = Vec::new();
        for (place, word) in simple_words(text).into_iter().enumerate() {
            let fits = |root: &str| {
                word.len() >= root.len()
                    && word.len() <= root.len() + if root.len() > 3 { 5 } else { 1 }
                    && word.as_bytes()[..root.len()].eq_ignore_ascii_case(root.as_bytes())
            };
            hits.extend(self.roots.iter().position(|(root, _)| fits(root)).map(|keyword| (place, keyword)));
        }
        let mut paired = 0u64;
        let (span, gap) = (k("span", 20.0) as usize, k("gap", 2.0) as usize);
        for (at, &(place, keyword)) in hits.iter().enumerate() {
            let (mut seen, mut weight) = (0u64, 0.0);
            for &(later, other) in hits[at..].iter().take_while(|(later, _)| later - place < span) {
                if seen & 1 << other == 0 {
                    weight += self.roots[other].1;
                }
                seen |= 1 << other;
                if later - place <= gap && keyword.abs_diff(other) == 1 {
                    paired |= 1 << keyword.min(other);
                }
            }
            likeness.window = likeness.window.max(weight);
        }
        let pairs = self.roots.windows(2).enumerate().filter(|(first, _)| paired & 1 << first != 0);
        likeness.pairs = pairs.map(|(_, pair)| pair[0].1 + pair[1].1).sum();
        likeness
    }

    fn quotation(&self, text: &str) -> f32 {
        if self.length < SHORTEST_QUOTATION && self.quoted.is_empty() {
            return 0.0;
        }
        // The runs that end at the last word of the text: their place in the question, and their length.
        let mut runs: Vec<(usize, usize)> = Vec::new();
        let mut best = 0.0f32;
        let mut lower = String::new();
        for word in tokens(text) {
            lower.clear();
            lower.extend(word.chars().flat_map(char::to_lowercase));
            let places = self.places.get(&lower).map_or(&[][..], Vec::as_slice);
            let before = |place: usize| runs.iter().find(|(end, _)| end + 1 == place).map_or(0, |run| run.1);
            runs = places.iter().take(16).map(|&place| (place, before(place) + 1)).collect();
            for &(end, length) in &runs {
                if self.quoted.iter().any(|quote| quote.0 == end && quote.1 <= length) {
                    return 1.0;
                }
                if length >= SHORTEST_QUOTATION {
                    // A message has values filled in, so a good part of it is as good as all.
                    let share = length as f32 / self.length.min(12) as f32;
                    best = best.max(((share - 0.3) / 0.4).clamp(0.0, 1.0));
                }
            }
        }
        best
    }
}

/// Words and whole identifiers. Each ideograph is a word.
fn tokens(text: &str) -> Vec<&str> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    runs.flat_map(|run| run.split_inclusive(inquest_words::is_ideograph)).collect()
}
