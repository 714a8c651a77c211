//! What `examples/tune.rs` needs to fit the ranking's weights: the signals before they are weighted.

use super::candidates::Candidates;
pub use super::model::{CUES, FIRST_FITTED, Weighted};
use super::question::Question;
use crate::{Error, Query, Snapshot};

pub struct Measured {
    /// From 0 for a short question to 1 for a long one: how far each weight is from `short` to `long`.
    pub wordiness: f32,
    /// Each candidate's path, and its value for each of [`CUES`].
    pub files: Vec<(String, Vec<f32>)>,
}

pub fn measure(snapshot: &Snapshot, query: &Query) -> Result<Measured, Error> {
    let question = Question::new(&query.text);
    let candidates = Candidates::gather(snapshot, query, &question)?;
    let files = candidates
        .files
        .values()
        .map(|found| (snapshot.files()[found.file].path.clone(), found.cues.0.to_vec()));
    Ok(Measured { wordiness: question.wordiness, files: files.collect() })
}
