//! The signals that come from the question's words, in a file's text and in its path.

use inquest_question::SearchTerms;

use super::candidates::Candidates;
use super::model::Cue;
use crate::files::{folded, module_stem};

/// How many chunks after a file's best count for it.
const MORE_CHUNKS: usize = 3;
/// Among a file's chunks, the worth of being named in the question's words.
const NAMED: f32 = 0.2;

pub fn add(all: &mut Candidates) {
    let snapshot = all.snapshot;
    let heaviest = all.matches.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let spellings = spellings(all.question, &all.matches.weights);
    let mut file_names = Vec::new();
    for (file, indexed) in snapshot.files().iter().enumerate() {
        let whole = all.matches.files[file];
        if !whole.any {
            continue;
        }
        let scores = snapshot.chunks_of(file).map(|chunk| (chunk, all.matches.chunks[chunk].score));
        let matching = scores.filter(|(_, score)| *score > 0.0);
        let chunks = matching.map(|(chunk, score)| (chunk, score * all.readability(chunk))).collect();
        let Some(found) = all.entry(file) else { continue };
        found.chunks = chunks;
        found.sort_chunks();
        if found.chunks.is_empty() {
            found.favour(snapshot.chunks_of(file).start, 0.0);
        }
        found.cues[Cue::Chunk] = found.chunks[0].1;
        found.cues[Cue::More] = found.chunks[1..].iter().take(MORE_CHUNKS).map(|chunk| chunk.1).sum();
        found.cues[Cue::File] = whole.score;
        found.cues[Cue::Topic] = whole.topic;
        found.cues[Cue::Folder] = whole.folder;
        let (share, weight) = spelt(module_stem(&indexed.path), &spellings);
        found.cues[Cue::FileName] = share * weight;
        file_names.push(share);
    }

    let best_chunk = all.scale_to_best(Cue::Chunk, 0.0);
    for cue in [Cue::More, Cue::File, Cue::Topic] {
        all.scale_to_best(cue, 0.0);
    }
    // A path that has only a common word of the question must not get full marks for it.
    for cue in [Cue::FileName, Cue::Folder] {
        all.scale_to_best(cue, heaviest);
    }
    for (found, share) in all.files.values_mut().zip(file_names) {
        found.cues[Cue::FileName] = found.cues[Cue::FileName].midpoint(share);
        for (chunk, worth) in &mut found.chunks {
            *worth = *worth / best_chunk + NAMED * all.matches.chunks[*chunk].named.min(1.0);
        }
    }
}

/// One way in which a name may spell a concept.
struct Spelling<'a> {
    text: &'a str,
    weight: f32,
    alphabet: u64,
}

/// A bit for each letter of a text, which rules most spellings out without a search.
fn alphabet(text: &str) -> u64 {
    text.bytes().fold(0, |bits, byte| bits | 1 << (byte % 64))
}

fn spellings<'a>(question: &'a SearchTerms, weights: &[f32]) -> Vec<Vec<Spelling<'a>>> {
    let concepts =
        question.concepts.iter().zip(weights).filter(|(concept, weight)| !concept.joined || **weight > 0.0);
    let of_concept = concepts.map(|(concept, weight)| {
        let forms = [(concept.word.as_str(), 1.0)].into_iter().chain(concept.terms());
        forms
            .map(|(text, sureness)| Spelling { text, weight: sureness * weight, alphabet: alphabet(text) })
            .collect()
    });
    of_concept.collect()
}

/// The share of a name's letters that the question's words spell, and the weight of those words.
/// Letters are compared and not words, since names such as `debughelpers` run words together.
fn spelt(name: &str, spellings: &[Vec<Spelling>]) -> (f32, f32) {
    let mut name = folded(name);
    name.truncate(name.floor_char_boundary(u64::BITS as usize - 1));
    let lacking = !alphabet(&name);
    let possible =
        |form: &&Spelling| form.alphabet & lacking == 0 && (form.text.len() >= 3 || form.text == name);
    let (mut letters, mut total) = (0u64, 0.0);
    for forms in spellings {
        let found = forms.iter().filter(possible).find_map(|form| Some((name.find(form.text)?, form)));
        let Some((start, form)) = found else { continue };
        // What is left after a stem is its ending.
        let end = Some(start + form.text.len()).filter(|end| name.len() - end > 2).unwrap_or(name.len());
        let these = (1 << end) - (1 << start);
        total += form.weight * f32::from(these & !letters != 0);
        letters |= these;
    }
    (letters.count_ones() as f32 / name.len().max(1) as f32, total)
}
