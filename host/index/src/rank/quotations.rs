//! Finds the chunks that a question quotes word for word, as it does an error message.

use inquest_question::SearchTerms;
use inquest_words::is_ideograph;
use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::model::Cue;
use crate::snapshot::ChunkId;
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// Outside quotation marks, fewer words in a row than this are a coincidence.
const SHORTEST: usize = 4;
/// How many chunks of source, and of the rest, are read for the question and for each quoted passage.
const MOST_READ: usize = 24;
const MOST_PASSAGES: usize = 4;
/// A message is a string in code. The same words elsewhere may be only a turn of phrase.
const OUTSIDE_A_STRING: f32 = 0.3;
const IN_PROSE: f32 = 0.1;
/// How many words may stand for one placeholder of a message.
const LONGEST_VALUE: usize = 4;
/// Among a file's chunks, the worth of being quoted.
const QUOTED: f32 = 2.0;

struct Wording<'a> {
    /// The question's words, lowercased, with the places that each has.
    places: FxHashMap<String, Vec<usize>>,
    length: usize,
    passages: Vec<Passage<'a>>,
}

/// Words in quotation marks.
struct Passage<'a> {
    text: &'a str,
    last_word: usize,
    length: usize,
}

pub fn add(all: &mut Candidates) -> Result<(), Error> {
    let snapshot = all.snapshot;
    let wording = Wording::new(all.question);
    let mut chunks = Vec::new();
    if wording.length >= SHORTEST {
        chunks =
            fullest(all, all.files.values().flat_map(|found| &found.chunks).map(|chunk| chunk.0).collect());
    }
    for passage in wording.passages.iter().take(MOST_PASSAGES) {
        chunks.extend(fullest(all, with_every_word(snapshot, passage.text)?));
    }
    chunks.sort_unstable();
    chunks.dedup();

    for chunk in chunks {
        let is_prose = snapshot.purpose(chunk) == Purpose::Docs;
        let sureness = wording.quotes(&snapshot.record(chunk)?.text, is_prose);
        if sureness > 0.0
            && let Some(found) = all.entry(snapshot.file_of(chunk))
        {
            found.cues.raise(Cue::Quotation, sureness);
            found.favour(chunk, QUOTED * sureness);
        }
    }
    Ok(())
}

/// The chunks that have the most of the question, since a message may be in a long one that scores
/// low. Source is chosen apart, or the tests of a message would crowd out the line that raises it.
fn fullest(all: &Candidates, chunks: Vec<ChunkId>) -> Vec<ChunkId> {
    let snapshot = all.snapshot;
    let in_source = |chunk: &ChunkId| snapshot.files()[snapshot.file_of(*chunk)].purpose == Purpose::Source;
    let covered = |chunk: &ChunkId| all.matches.chunks[*chunk].covered;
    let (source, rest): (Vec<_>, Vec<_>) = chunks.into_iter().partition(in_source);
    let fullest = |mut group: Vec<ChunkId>| {
        if group.len() > MOST_READ {
            group.select_nth_unstable_by(MOST_READ, |a, b| covered(b).total_cmp(&covered(a)).then(a.cmp(b)));
        }
        group.into_iter().take(MOST_READ)
    };
    fullest(source).chain(fullest(rest)).collect()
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

impl<'a> Wording<'a> {
    fn new(question: &'a SearchTerms) -> Self {
        let mut wording = Wording { places: FxHashMap::default(), length: 0, passages: Vec::new() };
        for (text, is_quoted) in question.quoted_and_unquoted_parts() {
            let first = wording.length;
            for word in tokens(text) {
                wording.places.entry(word.to_lowercase()).or_default().push(wording.length);
                wording.length += 1;
            }
            let length = wording.length - first;
            let is_phrase = text.contains(|c| c == ' ' || is_ideograph(c));
            if is_quoted && length >= 2 && is_phrase {
                wording.passages.push(Passage { text, last_word: wording.length - 1, length });
            }
        }
        wording
    }

    /// From 0 to 1: how surely the question quotes a text.
    fn quotes(&self, text: &str, is_prose: bool) -> f32 {
        // The runs of the question's words that end at the word in hand: their last place and their length.
        let (mut runs, mut earlier): (Vec<(usize, usize)>, Vec<_>) = Default::default();
        let mut best = 0.0f32;
        for line in text.to_lowercase().lines() {
            let in_string = !is_prose && line.contains(['"', '\'', '`']);
            let setting = if in_string {
                1.0
            } else if is_prose {
                IN_PROSE
            } else {
                OUTSIDE_A_STRING
            };
            let mut rest = line;
            while !rest.is_empty() {
                let (literal, after) =
                    in_string.then(|| around_placeholder(rest)).flatten().unwrap_or((rest, ""));
                for word in tokens(literal) {
                    let Some(places) = self.places.get(word) else {
                        runs.clear();
                        continue;
                    };
                    std::mem::swap(&mut runs, &mut earlier);
                    let before =
                        |place: usize| earlier.iter().filter(|run| run.0 + 1 == place).map(|run| run.1).max();
                    runs.clear();
                    runs.extend(places.iter().take(16).map(|&place| (place, before(place).unwrap_or(0) + 1)));
                    best = runs
                        .iter()
                        .map(|&(end, length)| self.sureness(end, length, setting))
                        .fold(best, f32::max);
                }
                if !after.is_empty() {
                    let filled = |&(end, length): &(usize, usize)| {
                        (1..=LONGEST_VALUE).map(move |words| (end + words, length + 1))
                    };
                    runs = runs.iter().take(16).flat_map(filled).collect();
                }
                rest = after;
            }
        }
        best
    }

    fn sureness(&self, last_word: usize, length: usize, setting: f32) -> f32 {
        if self.passages.iter().any(|passage| passage.last_word == last_word && passage.length <= length) {
            return 1.0;
        }
        // A message is often pasted with more around it, so a good part of the question is as good as all.
        let share = if length < SHORTEST { 0.0 } else { length as f32 / self.length.min(12) as f32 };
        ((share - 0.3) / 0.4).clamp(0.0, 1.0) * if length >= 2 * SHORTEST { 1.0 } else { setting }
    }
}

/// What comes before and after the first `{name}` or `%s` of a line.
fn around_placeholder(line: &str) -> Option<(&str, &str)> {
    line.match_indices(['{', '%']).find_map(|(at, opening)| {
        let rest = &line[at + 1..];
        let after = match opening {
            "%" => rest.strip_prefix(['s', 'd', 'r', 'v', 'q', 'w'])?,
            _ => {
                &rest[rest
                    .bytes()
                    .take(60)
                    .take_while(|byte| !b"\" ".contains(byte))
                    .position(|byte| byte == b'}')?
                    + 1..]
            }
        };
        Some((&line[..at], after))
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
