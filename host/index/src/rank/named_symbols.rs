//! The signals of the files that define what a question names.

use super::candidates::Candidates;
use super::model::Cue;
use crate::Error;
use crate::symbols::{Defined, Owner};

const MOST_DEFINITIONS_READ: usize = 24;
/// Among a file's chunks, the worth of defining the whole question, and a symbol in it.
const THE_SYMBOL: f32 = 4.0;
const A_SYMBOL: f32 = 0.6;

pub fn add(all: &mut Candidates) -> Result<(), Error> {
    let (snapshot, question) = (all.snapshot, all.question);
    let file_of = |definition: &Defined| snapshot.file_of(definition.chunk);
    for symbol in &question.likely_symbols {
        let definitions = snapshot.defined(symbol, MOST_DEFINITIONS_READ)?;
        for (place, definition) in definitions.iter().enumerate() {
            let file = file_of(definition);
            if definitions[..place].iter().any(|better| file_of(better) == file) {
                continue;
            }
            let rivals = definitions.iter().filter(|other| {
                file_of(other) != file
                    && other.substantial >= definition.substantial
                    && snapshot.purpose(other.chunk) <= snapshot.purpose(definition.chunk)
            });
            let fits = [definition.owner != Owner::Other, definition.same_case, definition.substantial];
            let sureness: f32 = fits.iter().map(|fits| if *fits { 1.0 } else { 0.5 }).product();
            let covered = all.matches.chunks[definition.chunk].covered;
            let share = (covered / all.matches.files[file].covered.max(f32::MIN_POSITIVE)).min(1.0).powi(2);
            let Some(found) = all.entry(file) else { continue };
            found.cues[Cue::Defines] += sureness / (1.0 + rivals.count() as f32).sqrt();
            // "How does Session follow redirects?" is about one method, and not about the head of the class.
            let worth = if question.is_about_one_symbol { THE_SYMBOL } else { A_SYMBOL * share };
            found.favour(definition.chunk, sureness * worth);
            if question.is_about_one_symbol {
                // The only definition is what was asked for even if it is a constant.
                let sureness = if definition.same_case && definitions.len() == 1 { 1.0 } else { sureness };
                found.cues.raise(Cue::Symbol, sureness * if place == 0 { 1.0 } else { 0.9 });
            }
        }
    }
    all.scale_to_best(Cue::Defines, 1.0);
    Ok(())
}
