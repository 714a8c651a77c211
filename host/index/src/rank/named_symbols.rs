//! The features of the files that define what a question names.

use super::candidates::Candidates;
use super::model::Feature;
use crate::symbols::{Defined, OwnerMatch};
use crate::{Error, Snapshot};

const MOST_DEFINITIONS_READ: usize = 24;
/// The relevance that a chunk gains by defining the one symbol that the question is about.
const ONLY_SYMBOL_BOOST: f32 = 4.0;
/// The same for a symbol that the question names among other things.
const SYMBOL_BOOST: f32 = 0.6;

pub fn add(candidates: &mut Candidates) -> Result<(), Error> {
    let Candidates { snapshot, question, .. } = *candidates;
    for symbol in &question.likely_symbols {
        let definitions = snapshot.defined(symbol, MOST_DEFINITIONS_READ)?;
        for (place, definition) in definitions.iter().enumerate() {
            let file = snapshot.file_of(definition.chunk);
            if definitions[..place].iter().any(|better| snapshot.file_of(better.chunk) == file) {
                continue;
            }
            let certainty = certainty(definition);
            // "How does Session follow redirects?" is about one method, and not about the head of the class.
            // So a definition gains by how much it has of the question's words that its file has.
            let in_chunk = candidates.matches.chunks[definition.chunk].covered;
            let in_file = candidates.matches.files[file].covered.max(f32::MIN_POSITIVE);
            let share = (in_chunk / in_file).min(1.0).powi(2);
            let boost = if question.is_about_one_symbol { ONLY_SYMBOL_BOOST } else { SYMBOL_BOOST * share };

            let Some(found) = candidates.entry(file) else { continue };
            let rivals = count_rivals(snapshot, definition, &definitions);
            found.features[Feature::Defines] += certainty / (1.0 + rivals as f32).sqrt();
            found.boost(definition.chunk, certainty * boost);
            if question.is_about_one_symbol {
                // The only definition is what was asked for even if it is a constant.
                let certainty = if definition.same_case && definitions.len() == 1 { 1.0 } else { certainty };
                found.features.raise(Feature::Symbol, certainty * if place == 0 { 1.0 } else { 0.9 });
            }
        }
    }
    candidates.scale_to_best(Feature::Defines, 1.0);
    Ok(())
}

/// From 0 to 1: how surely a definition is the one that was meant. Each way in which it does not fit halves that.
fn certainty(definition: &Defined) -> f32 {
    let fits = [definition.owner != OwnerMatch::Other, definition.same_case, definition.substantial];
    fits.iter().map(|fits| if *fits { 1.0 } else { 0.5 }).product()
}

/// How many definitions in other files are at least as likely to be meant.
fn count_rivals(snapshot: &Snapshot, definition: &Defined, all: &[Defined]) -> usize {
    let is_rival = |other: &&Defined| {
        snapshot.file_of(other.chunk) != snapshot.file_of(definition.chunk)
            && other.substantial >= definition.substantial
            && snapshot.purpose(other.chunk) <= snapshot.purpose(definition.chunk)
    };
    all.iter().filter(is_rival).count()
}
