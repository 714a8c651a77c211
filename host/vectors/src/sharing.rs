//! Lets several stores of the same texts compute each vector once.

use std::collections::HashSet;

use crate::Error;
use crate::store::{Model, same_model};

/// The key under which the model's sample is shared. No content is likely to hash to it.
const SAMPLE_KEY: u64 = 0;

/// A content key and its vector.
pub type Keyed = (u64, Vec<f32>);

/// Vectors that several hosts share, all from one model. Only one fill may use them at a time.
pub trait Shared {
    /// The vectors of those keys that have one.
    fn get(&self, keys: &[u64]) -> Result<Vec<Keyed>, Error>;
    fn put(&self, vectors: &[Keyed]) -> Result<(), Error>;
    /// Deletes the vectors of all other keys.
    fn retain(&self, keys: &HashSet<u64>) -> Result<(), Error>;
}

/// Throws away what an endpoint made while it had another model behind the same name.
pub(crate) fn discard_if_other_model(model: &Model, shared: &dyn Shared) -> Result<(), Error> {
    let theirs = shared.get(&[SAMPLE_KEY])?.pop().map(|(_, sample)| Model { id: model.id.clone(), sample });
    if theirs.is_some_and(|theirs| same_model(&theirs, model)) {
        return Ok(());
    }
    shared.retain(&HashSet::new())?;
    shared.put(&[(SAMPLE_KEY, model.sample.clone())])
}

pub(crate) fn retain(mut live: HashSet<u64>, shared: &dyn Shared) -> Result<(), Error> {
    live.insert(SAMPLE_KEY);
    shared.retain(&live)
}
