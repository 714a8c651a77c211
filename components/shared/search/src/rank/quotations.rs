//! Finds the chunks that a question quotes word for word, as it does an error message.

use inquest_question::SearchTerms;
use inquest_words::is_ideograph;
use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::features::Feature;
use crate::snapshot::ChunkId;
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// Outside quotation marks, fewer words in a row than this are a coincidence.
const FEWEST_WORDS: usize = 4;
/// How many chunks of source, and of the rest, are read for the question and for each quoted passage.
const MOST_READ: usize = 24;
const MOST_PASSAGES: usize = 4;
/// A message is a string in code. The same words elsewhere may be only a turn of phrase.
const OUTSIDE_A_STRING: f32 = 0.3;
const IN_PROSE: f32 = 0.1;
/// How many words may stand for one placeholder of a message.
const LONGEST_VALUE: usize = 4;
const LONGEST_PLACEHOLDER: usize = 60;
/// Bounds the work on a question that repeats one word many times.
const MOST_RUNS: usize = 16;

struct QuestionWords<'a> {
    /// The question's words, lowercased, with the places that each has.
    places: FxHashMap<String, Vec<usize>>,
    length: usize,
    passages: Vec<Passage<'a>>,
}

/// Consecutive words of the question that a text has too, in the same order.
#[derive(Clone, Copy)]
struct Run {
    /// Its place in the question.
    last_word: usize,
    length: usize,
}

/// Words in quotation marks.
struct Passage<'a> {
    text: &'a str,
    last_word: usize,
    length: usize,
}

pub fn add(candidates: &mut Candidates) -> Result<(), Error> {
    let snapshot = candidates.snapshot;
    let words = QuestionWords::new(candidates.question);
    let mut chunks = Vec::new();
    if words.length >= FEWEST_WORDS {
        let matching =
            (0..snapshot.chunk_count()).filter(|&chunk| candidates.matches.chunks[chunk].score > 0.0);
        chunks = best_covering(candidates, matching.collect());
    }
    for passage in words.passages.iter().take(MOST_PASSAGES) {
        chunks.extend(best_covering(candidates, with_every_word(snapshot, passage.text)?));
    }
    chunks.sort_unstable();
    chunks.dedup();

    let feature = if candidates.question.is_report { Feature::ReportedQuotation } else { Feature::Quotation };
    for chunk in chunks {
        let is_prose = snapshot.purpose(chunk) == Purpose::Docs;
        let certainty = words.quotes(&snapshot.record(chunk)?.text, is_prose);
        if certainty > 0.0 {
            candidates.raise(chunk, feature, certainty)?;
        }
    }
    Ok(())
}

/// The chunks that have the most of the question, since a message may be in a long one that scores
/// low. Source is chosen apart, or the tests of a message would crowd out the line that raises it.
fn best_covering(candidates: &Candidates, chunks: Vec<ChunkId>) -> Vec<ChunkId> {
    let snapshot = candidates.snapshot;
    let in_source = |chunk: &ChunkId| snapshot.files()[snapshot.file_of(*chunk)].purpose == Purpose::Source;
    let covered = |chunk: &ChunkId| candidates.matches.chunks[*chunk].covered;
    let kept = chunks.into_iter().filter(|chunk| candidates.keeps(snapshot.file_of(*chunk)));
    let (source, rest): (Vec<_>, Vec<_>) = kept.partition(in_source);
    let best_of = |mut group: Vec<ChunkId>| {
        if group.len() > MOST_READ {
            group.select_nth_unstable_by(MOST_READ, |a, b| covered(b).total_cmp(&covered(a)).then(a.cmp(b)));
        }
        group.into_iter().take(MOST_READ)
    };
    best_of(source).chain(best_of(rest)).collect()
}

/// Stop words included, since a message may have no others.
fn with_every_word(snapshot: &Snapshot, text: &str) -> Result<Vec<ChunkId>, Error> {
    let mut terms: Vec<String> = inquest_words::terms(text).into_iter().collect();
    terms.sort_unstable();
    let mut common: Option<Vec<ChunkId>> = None;
    for term in terms.iter().take(MOST_READ) {
        let mut chunks = snapshot.chunks_with(Field::Body, term)?;
        chunks.retain(|chunk| common.as_ref().is_none_or(|common| common.binary_search(chunk).is_ok()));
        common = Some(chunks);
    }
    Ok(common.unwrap_or_default())
}

impl<'a> QuestionWords<'a> {
    fn new(question: &'a SearchTerms) -> Self {
        let mut words = QuestionWords { places: FxHashMap::default(), length: 0, passages: Vec::new() };
        for (text, is_quoted) in question.quoted_and_unquoted_parts() {
            let first = words.length;
            for word in tokens(text) {
                words.places.entry(word.to_lowercase()).or_default().push(words.length);
                words.length += 1;
            }
            let length = words.length - first;
            let is_phrase = text.contains(|c| c == ' ' || is_ideograph(c));
            if is_quoted && length >= 2 && is_phrase {
                words.passages.push(Passage { text, last_word: words.length - 1, length });
            }
        }
        words
    }

    /// From 0 to 1: how surely the question quotes a text.
    fn quotes(&self, text: &str, is_prose: bool) -> f32 {
        // The runs that end at the word in hand, and those that ended at the word before.
        let mut runs: Vec<Run> = Vec::new();
        let mut earlier_runs = Vec::new();
        let mut best = 0.0f32;
        for line in text.to_lowercase().lines() {
            let in_string = !is_prose && line.contains(['"', '\'', '`']);
            let line_weight = match (in_string, is_prose) {
                (true, _) => 1.0,
                (false, true) => IN_PROSE,
                (false, false) => OUTSIDE_A_STRING,
            };
            let mut rest = line;
            while !rest.is_empty() {
                let (literal, after) =
                    in_string.then(|| around_placeholder(rest)).flatten().unwrap_or((rest, ""));
                for word in tokens(literal) {
                    std::mem::swap(&mut runs, &mut earlier_runs);
                    runs.clear();
                    runs.extend(self.runs_ending_with(word, &earlier_runs));
                    best = runs.iter().map(|&run| self.certainty(run, line_weight)).fold(best, f32::max);
                }
                if !after.is_empty() {
                    runs = runs.iter().take(MOST_RUNS).flat_map(Run::past_placeholder).collect();
                }
                rest = after;
            }
        }
        best
    }

    /// For each place where the question has `word`: the longest of the earlier runs that it continues.
    fn runs_ending_with(&self, word: &str, earlier_runs: &[Run]) -> impl Iterator<Item = Run> {
        let places = self.places.get(word).map_or(&[][..], Vec::as_slice);
        places.iter().take(MOST_RUNS).map(move |&place| {
            let continued = earlier_runs.iter().filter(|run| run.last_word + 1 == place);
            Run { last_word: place, length: continued.map(|run| run.length).max().unwrap_or(0) + 1 }
        })
    }

    fn certainty(&self, Run { last_word, length }: Run, line_weight: f32) -> f32 {
        if self.passages.iter().any(|passage| passage.last_word == last_word && passage.length <= length) {
            return 1.0;
        }
        // A message is often pasted with more around it, so a good part of the question is as good as all.
        let share = if length < FEWEST_WORDS { 0.0 } else { length as f32 / self.length.min(12) as f32 };
        // A long run is no coincidence, whatever kind of line it is on.
        let line_weight = if length >= 2 * FEWEST_WORDS { 1.0 } else { line_weight };
        ((share - 0.3) / 0.4).clamp(0.0, 1.0) * line_weight
    }
}

impl Run {
    /// What it may become after a placeholder, which stands for one or more words of the question.
    fn past_placeholder(&self) -> impl Iterator<Item = Run> {
        (1..=LONGEST_VALUE).map(|words| Run { last_word: self.last_word + words, length: self.length + 1 })
    }
}

/// What comes before and after the first `{name}` or `%s` of a line.
fn around_placeholder(line: &str) -> Option<(&str, &str)> {
    line.match_indices(['{', '%']).find_map(|(at, opening)| {
        let rest = &line[at + 1..];
        if opening == "%" {
            return Some((&line[..at], rest.strip_prefix(['s', 'd', 'r', 'v', 'q', 'w'])?));
        }
        let mut name = rest.bytes().take(LONGEST_PLACEHOLDER).take_while(|byte| !b"\" ".contains(byte));
        let closing = name.position(|byte| byte == b'}')?;
        Some((&line[..at], &rest[closing + 1..]))
    })
}

/// Words and whole identifiers. Each ideograph is a word.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let in_word = |c: char| c == '_' || c.is_alphanumeric();
    std::iter::from_fn(move || {
        // Nearly all text is ASCII, which is passed over without decoding it.
        let past = |text: &str, over: fn(&u8) -> bool| text.bytes().take_while(over).count();
        rest = &rest[past(rest, |byte| byte.is_ascii() && *byte != b'_' && !byte.is_ascii_alphanumeric())..];
        rest = &rest[rest.find(in_word)?..];
        let plain = past(rest, |byte| *byte == b'_' || byte.is_ascii_alphanumeric());
        let end =
            rest[plain..].find(|c| !in_word(c) || is_ideograph(c)).map_or(rest.len(), |end| plain + end);
        let (word, after) = rest.split_at(end.max(rest.ceil_char_boundary(1)));
        rest = after;
        Some(word)
    })
}
