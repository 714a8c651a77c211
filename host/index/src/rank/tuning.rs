//! What `examples/tune.rs` needs to fit the ranking's weights: the features before they are weighted.

use inquest_question::Reading;

use super::gather::gather;
pub use super::model::{FEATURES, FIRST_FITTED, FeatureInfo};
use crate::{Error, Query, Snapshot};

/// The path of each file that a search would rank, and its value for each of [`FEATURES`].
pub fn measure(snapshot: &Snapshot, query: &Query) -> Result<Vec<(String, [f32; FEATURES.len()])>, Error> {
    let question = Reading::new(&query.text);
    let files = gather(snapshot, query, &question)?.files.into_values();
    Ok(files.map(|found| (snapshot.files()[found.file].path.clone(), found.features.0)).collect())
}
