//! The features that come from the question's words, in a file's text and in its path.

use inquest_question::SearchTerms;

use super::candidates::{Candidates, RelevantChunk};
use super::model::Feature;
use crate::files::{folded, module_stem};

/// How many chunks after a file's best count for it.
const MORE_CHUNKS: usize = 3;
/// The relevance that a chunk gains if its name is made of the question's words.
const NAME_BOOST: f32 = 0.2;

pub fn add(candidates: &mut Candidates) {
    let snapshot = candidates.snapshot;
    let heaviest = candidates.matches.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let spellings = spellings(candidates.question, &candidates.matches.weights);
    let mut spelt_shares = Vec::new();
    for (file, indexed) in snapshot.files().iter().enumerate() {
        let whole = candidates.matches.files[file];
        if !whole.has_any_word {
            continue;
        }
        let scores = snapshot.chunks_of(file).map(|chunk| (chunk, candidates.matches.chunks[chunk].score));
        let matching = scores.filter(|(_, score)| *score > 0.0);
        let chunks = matching
            .map(|(id, score)| RelevantChunk { id, relevance: score * candidates.role_weight(id) })
            .collect();
        let Some(found) = candidates.entry(file) else { continue };
        found.chunks = chunks;
        found.sort_chunks();
        if found.chunks.is_empty() {
            found.boost(snapshot.chunks_of(file).start, 0.0);
        }
        found.features[Feature::Chunk] = found.chunks[0].relevance;
        found.features[Feature::MoreChunks] =
            found.chunks[1..].iter().take(MORE_CHUNKS).map(|chunk| chunk.relevance).sum();
        found.features[Feature::File] = whole.score;
        found.features[Feature::Topic] = whole.topic;
        found.features[Feature::Folder] = whole.folder;
        let (share, weight) = spelt(module_stem(&indexed.path), &spellings);
        found.features[Feature::FileName] = share * weight;
        spelt_shares.push(share);
    }

    let best_chunk = candidates.scale_to_best(Feature::Chunk, 0.0);
    for feature in [Feature::MoreChunks, Feature::File, Feature::Topic] {
        candidates.scale_to_best(feature, 0.0);
    }
    // A path that has only a common word of the question must not get full marks for it.
    for feature in [Feature::FileName, Feature::Folder] {
        candidates.scale_to_best(feature, heaviest);
    }
    for (found, share) in candidates.files.values_mut().zip(spelt_shares) {
        found.features[Feature::FileName] = found.features[Feature::FileName].midpoint(share);
        for chunk in &mut found.chunks {
            let share_of_name = candidates.matches.chunks[chunk.id].named.min(1.0);
            chunk.relevance = chunk.relevance / best_chunk + NAME_BOOST * share_of_name;
        }
    }
}

/// One way in which a name may spell a concept.
struct Spelling<'a> {
    text: &'a str,
    weight: f32,
    letter_mask: u64,
}

/// A bit for each letter of a text, which rules most spellings out without a search.
fn letter_mask(text: &str) -> u64 {
    text.bytes().fold(0, |bits, byte| bits | 1 << (byte % 64))
}

fn spellings<'a>(question: &'a SearchTerms, weights: &[f32]) -> Vec<Vec<Spelling<'a>>> {
    let concepts =
        question.concepts.iter().zip(weights).filter(|(concept, weight)| !concept.joined || **weight > 0.0);
    let of_concept = concepts.map(|(concept, weight)| {
        let forms = [(concept.word.as_str(), 1.0)].into_iter().chain(concept.terms());
        forms
            .map(|(text, certainty)| Spelling {
                text,
                weight: certainty * weight,
                letter_mask: letter_mask(text),
            })
            .collect()
    });
    of_concept.collect()
}

/// The share of a name's letters that the question's words spell, and the weight of those words.
/// Letters are compared and not words, since names such as `debughelpers` run words together.
fn spelt(name: &str, spellings: &[Vec<Spelling>]) -> (f32, f32) {
    let mut name = folded(name);
    name.truncate(name.floor_char_boundary(u64::BITS as usize - 1));
    let lacking = !letter_mask(&name);
    let possible =
        |form: &&Spelling| form.letter_mask & lacking == 0 && (form.text.len() >= 3 || form.text == name);
    // One bit for each letter of the name that has been spelt.
    let mut letters = 0u64;
    let mut total = 0.0;
    for forms in spellings {
        let found = forms.iter().filter(possible).find_map(|form| Some((name.find(form.text)?, form)));
        let Some((start, form)) = found else { continue };
        // One or two letters after a stem are taken for its ending, as in "parser".
        let stem_end = start + form.text.len();
        let end = if name.len() - stem_end > 2 { stem_end } else { name.len() };
        let spelt_here = (1 << end) - (1 << start);
        total += form.weight * f32::from(spelt_here & !letters != 0);
        letters |= spelt_here;
    }
    (letters.count_ones() as f32 / name.len().max(1) as f32, total)
}
