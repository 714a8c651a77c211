//! What `examples/measure.rs` needs to show the fitting tool: the candidates before they are weighed.

use inquest_question::Reading;

use super::features::{FEATURES, GROUPS};
use super::gather::gather;
use super::model::{DECISIVE, SET};
use crate::{Chunk, Error, Query, Snapshot};

#[derive(serde::Serialize)]
pub struct FeatureInfo {
    pub name: String,
    pub signal: &'static str,
    /// `None` for one that is fitted.
    pub set_weight: Option<f32>,
}

pub struct Measured {
    pub path: String,
    pub lines: std::ops::RangeInclusive<u32>,
    /// In the order of [`features`].
    pub values: [f32; FEATURES.len()],
}

pub fn features() -> Vec<FeatureInfo> {
    let all = GROUPS.iter().flat_map(|group| group.features.iter().map(|feature| (feature, group.name)));
    all.map(|(feature, signal)| FeatureInfo {
        name: format!("{feature:?}"),
        signal,
        set_weight: DECISIVE.iter().chain(&SET).find(|(set, _)| set == feature).map(|(_, weight)| *weight),
    })
    .collect()
}

/// Each chunk that a search would rank, in the order of paths and lines.
pub fn measure(snapshot: &Snapshot, query: &Query) -> Result<Vec<Measured>, Error> {
    let question = Reading::new(&query.text);
    let chunks = gather(snapshot, query, &question)?.chunks.into_values();
    let measured = chunks.map(|found| Measured {
        path: snapshot.files()[found.file].path.clone(),
        lines: found.record.start_line..=found.record.end_line,
        values: found.features.0,
    });
    Ok(measured.collect())
}

pub fn chunks(snapshot: &Snapshot) -> impl Iterator<Item = Result<Chunk, Error>> {
    (0..snapshot.chunk_count()).map(|chunk| snapshot.chunk(chunk))
}
