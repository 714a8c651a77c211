//! Finds what a word was meant as, when the repository lacks it as it was typed.

use inquest_question::{Concept, SearchTerms};

use crate::store::schema::Field;
use crate::{Error, Snapshot};

/// Each takes some hundred look-ups.
const MOST_TRIED: usize = 6;
/// How surely a correction is what was meant.
const CERTAINTY: f32 = 0.9;

/// The question's concepts. One that is mistyped has the commonest of its corrections as its last variant.
pub fn mended_concepts(snapshot: &Snapshot, question: &SearchTerms) -> Result<Vec<Concept>, Error> {
    let mut concepts = question.concepts.clone();
    let mut tried = 0;
    // The body of a report has many words of its author's own program.
    let is_typed = |concept: &&mut Concept| !concept.joined && (concept.in_title || !question.is_report);
    for concept in concepts.iter_mut().filter(is_typed) {
        if tried == MOST_TRIED || is_present(snapshot, concept)? {
            continue;
        }
        tried += 1;
        let mut best = (0, String::new());
        for term in concept.corrections() {
            best = best.max((snapshot.count_with(Field::Body, &term)?, term));
        }
        if let (1.., term) = best {
            concept.variants.push((term, CERTAINTY));
        }
    }
    Ok(concepts)
}

fn is_present(snapshot: &Snapshot, concept: &Concept) -> Result<bool, Error> {
    for (term, _) in concept.terms() {
        for field in [Field::Body, Field::Stem, Field::Folder] {
            if snapshot.count_with(field, term)? > 0 {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
