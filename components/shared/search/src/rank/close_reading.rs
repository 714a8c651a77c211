//! The features that come from reading a candidate: where in it the question's words are, and how close together.

use inquest_question::Concept;
use inquest_words::{Word, is_stop_word};
use rustc_hash::FxHashMap;

use super::candidates::{Candidate, Candidates};
use super::features::Feature;
use crate::snapshot::FileId;

/// The start of a doc comment says what the code is for.
const SUMMARY_BYTES: usize = 240;
const LINES_TOGETHER: usize = 4;
/// A longer chunk is a line of data, and only its start is read.
const MOST_BYTES_READ: usize = 6000;
/// A related word that says less than this is only an association.
const SYNONYM: f32 = 0.4;
const DECIDING_WORDS: [&str; 9] =
    ["if", "elif", "unless", "case", "when", "while", "return", "raise", "throw"];

/// Some of the question's concepts, with a bit for each.
type Concepts = u128;

/// The concepts that a word or a text has, in each of three ways.
#[derive(Clone, Copy, Default)]
struct Found {
    itself: Concepts,
    synonym: Concepts,
    association: Concepts,
}

impl Found {
    fn add(&mut self, other: Found) {
        self.itself |= other.itself;
        self.synonym |= other.synonym;
        self.association |= other.association;
    }
}

/// What the words of a name or a summary have to do with the question.
#[derive(Default)]
struct Label {
    found: Found,
    /// Of its words: those that the question has, and those that are only related to the question's.
    share: f32,
    related_share: f32,
}

struct Reader<'a> {
    by_term: FxHashMap<&'a str, Found>,
    /// For each first letter of those terms, a bit for each second letter. It saves stemming most words.
    starts: [u32; 32],
    by_word: FxHashMap<String, Found>,
    weights: Vec<f32>,
    joined: Concepts,
    in_title: Concepts,
    /// The first half of the keywords.
    early: Concepts,
}

pub fn add(candidates: &mut Candidates, file_names: &FxHashMap<FileId, String>) {
    let Candidates { concepts, matches, chunks, .. } = candidates;
    let mut reader = Reader::new(concepts, &matches.weights, matches.weight(1, 1));
    let heaviest = matches.heaviest();
    for found in chunks.values_mut() {
        reader.read(found, &file_names[&found.file], heaviest);
    }
    use Feature::*;
    for feature in [Name, NameByTitle, Owner, Doc, BestLine, BestLines, Pairs, Joined, Decides, InString] {
        candidates.scale_to_best(feature, heaviest);
    }
    for feature in [InLabels, EarlyInLabels, EarlyCovered] {
        candidates.scale_to_best(feature, heaviest);
    }
    for feature in [Synonyms, Associations] {
        candidates.scale_to_best(feature, 2.0 * heaviest);
    }
}

fn first_letters(word: &str) -> (usize, u32) {
    let letter = |at: usize| word.as_bytes().get(at).map_or(0, |byte| byte % 32);
    (usize::from(letter(0)), 1 << letter(1))
}

impl<'a> Reader<'a> {
    /// A word that the repository lacks weighs half as much as the `rarest`, since a synonym may stand for it.
    fn new(concepts: &'a [Concept], weights: &[f32], rarest: f32) -> Self {
        let mut reader = Reader {
            by_term: FxHashMap::default(),
            starts: [0; 32],
            by_word: FxHashMap::default(),
            weights: Vec::new(),
            joined: 0,
            in_title: 0,
            early: 0,
        };
        let keywords = concepts.iter().filter(|concept| !concept.joined).count();
        let weighed =
            concepts.iter().zip(weights).filter(|(concept, weight)| !concept.joined || **weight > 0.0);
        for (place, (concept, &weight)) in weighed.take(Concepts::BITS as usize).enumerate() {
            let bit = 1 << place;
            reader.weights.push(if weight > 0.0 { weight } else { 0.5 * concept.emphasis * rarest });
            reader.joined |= if concept.joined { bit } else { 0 };
            reader.early |= if 2 * place < keywords { bit } else { 0 };
            reader.in_title |= if concept.in_title { bit } else { 0 };
            for (term, _) in concept.terms() {
                reader.by_term.entry(term).or_default().itself |= bit;
            }
            for (term, certainty) in &concept.related {
                let found = reader.by_term.entry(term).or_default();
                *if *certainty >= SYNONYM { &mut found.synonym } else { &mut found.association } |= bit;
            }
        }
        for (first, second) in reader.by_term.keys().map(|term| first_letters(term)) {
            reader.starts[first] |= second;
        }
        reader
    }

    fn look_up(&mut self, word: Word) -> Found {
        let (first, second) = first_letters(word.text);
        if word.text.is_ascii() && !word.compound && self.starts[first] & second == 0 {
            return Found::default();
        }
        if let Some(found) = self.by_word.get(word.text) {
            return *found;
        }
        let found = self.by_term.get(inquest_words::term(word).as_str()).copied().unwrap_or_default();
        self.by_word.insert(word.text.to_owned(), found);
        found
    }

    fn weight(&self, mut concepts: Concepts) -> f32 {
        let mut total = 0.0;
        while concepts != 0 {
            total += self.weights[concepts.trailing_zeros() as usize];
            concepts &= concepts - 1;
        }
        total
    }

    fn label(&mut self, text: &str) -> Label {
        let mut label = Label::default();
        let mut words = 0.0f32;
        inquest_words::words(text, |word| {
            let found = self.look_up(word);
            label.found.add(found);
            if !word.compound && !is_stop_word(word.text) {
                words += 1.0;
                label.share += f32::from(found.itself != 0);
                label.related_share += f32::from(found.itself == 0 && found.synonym | found.association != 0);
            }
        });
        label.share /= words.max(1.0);
        label.related_share /= words.max(1.0);
        label
    }

    fn read(&mut self, candidate: &mut Candidate, file_name: &str, heaviest: f32) {
        let (owner, name) = candidate.owner_and_name();
        let (owner, name) = (self.label(owner), self.label(name));
        let doc = &candidate.record.doc;
        let doc = self.label(&doc[..doc.floor_char_boundary(SUMMARY_BYTES)]);
        let mut all = self.read_lines(candidate);
        all.add(owner.found);

        let file_name = self.label(file_name);
        let in_name = name.found.itself;
        let in_labels = in_name | owner.found.itself | doc.found.itself;
        let bits = (0..self.weights.len()).filter(|place| in_name >> place & 1 == 1);
        let rarest_in_name = bits.map(|place| self.weights[place]).fold(0.0, f32::max);
        let values = [
            (Feature::Name, self.weight(in_name)),
            (Feature::NameShare, name.share),
            (Feature::InLabels, self.weight(in_labels | file_name.found.itself)),
            (Feature::EarlyInLabels, self.weight(in_labels & self.early)),
            (Feature::EarlyCovered, self.weight(all.itself & self.early)),
            (Feature::OwnerRelated, owner.related_share),
            (Feature::FileNameRelated, file_name.related_share),
            (Feature::WholeName, f32::from(name.share == 1.0) * (self.weight(in_name) / heaviest).min(1.0)),
            (Feature::NameByTitle, self.weight((in_name | owner.found.itself) & self.in_title)),
            (Feature::RarestInName, rarest_in_name / heaviest),
            (Feature::RelatedName, name.related_share),
            (Feature::Owner, self.weight(owner.found.itself)),
            (Feature::OwnerShare, owner.share),
            (Feature::Doc, self.weight(doc.found.itself)),
            (Feature::DocShare, doc.share),
            (Feature::Joined, self.weight(all.itself & self.joined)),
            (Feature::Synonyms, self.weight(all.synonym & !all.itself)),
            (Feature::Associations, self.weight(all.association & !all.itself)),
        ];
        values.into_iter().for_each(|(feature, value)| candidate.features[feature] = value);
    }

    /// Sets the features of single lines, and returns what all of them have.
    fn read_lines(&mut self, candidate: &mut Candidate) -> Found {
        let Candidate { record, features, .. } = candidate;
        let mut all = Found::default();
        let mut recent = [0; LINES_TOGETHER];
        let mut deciding = 0;
        let mut in_strings = 0;
        // The concepts that come just after the one that they follow in the question, or just before it.
        let mut paired = 0;
        let text = &record.text[..record.text.floor_char_boundary(MOST_BYTES_READ)];
        for (number, line) in text.lines().enumerate() {
            let mut in_line = 0;
            let mut last_two: [Concepts; 2] = [0; 2];
            let mut decides = false;
            inquest_words::words(line, |word| {
                let found = self.look_up(word);
                all.add(found);
                in_line |= found.itself;
                decides |= DECIDING_WORDS.contains(&word.text);
                if !word.compound {
                    let before = last_two[0] | last_two[1];
                    paired |= (before << 1) & found.itself | (found.itself << 1) & before;
                    last_two = [last_two[1], found.itself];
                }
            });
            recent[number % LINES_TOGETHER] = in_line;
            if in_line == 0 {
                continue;
            }
            let is_comment =
                line.trim_start().starts_with(['#', '/', '*']) || record.doc.contains(line.trim());
            deciding |= if decides && !is_comment { in_line } else { 0 };
            in_strings |= if line.contains(['"', '\'']) && !is_comment { in_line } else { 0 };
            features.raise(Feature::BestLine, self.weight(in_line));
            features.raise(Feature::BestLines, self.weight(recent.iter().fold(0, |all, line| all | line)));
        }
        paired &= !self.joined;
        features[Feature::Pairs] = self.weight(paired | paired >> 1);
        features[Feature::Decides] = self.weight(deciding);
        features[Feature::InString] = self.weight(in_strings);
        all
    }
}
