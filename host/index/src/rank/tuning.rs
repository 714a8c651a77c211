//! What `examples/tune.rs` needs to fit the ranking's weights: the signals before they are weighted.

use inquest_question::Reading;

use super::gather::gather;
pub use super::model::{CUES, FIRST_FITTED, Weighted};
use crate::{Error, Query, Snapshot};

/// The path of each file that a search would rank, and its value for each of [`CUES`].
pub fn measure(snapshot: &Snapshot, query: &Query) -> Result<Vec<(String, [f32; CUES.len()])>, Error> {
    let question = Reading::new(&query.text);
    let files = gather(snapshot, query, &question)?.files.into_values();
    Ok(files.map(|found| (snapshot.files()[found.file].path.clone(), found.cues.0)).collect())
}
