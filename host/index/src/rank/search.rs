//! Puts the candidates' chunks in order, and scores them.

use inquest_question::Reading;

use super::candidates::Candidate;
use super::gather::gather;
use super::model::{FEATURES, Feature};
use super::query::{Hit, Query, Signal};
use super::strength;
use crate::snapshot::ChunkId;
use crate::{Error, Snapshot};

/// The points that a chunk loses against its file's best: for not matching at all, and for each
/// chunk of the file that comes before it.
const WEAKER_CHUNK: f32 = 12.0;
const LATER_CHUNK: f32 = 0.8;
/// A hit this many points behind the first scores 1/e of it.
const SCORE_SCALE: f32 = 12.0;
/// These features put a hit far ahead only to settle the order. They do not mean that the other hits are bad.
const DECISIVE: [Feature; 3] = [Feature::Place, Feature::Symbol, Feature::Quotation];

struct RankedChunk<'a> {
    file: &'a Candidate,
    chunk: ChunkId,
    points: f32,
    /// From 0 to 1: how much worse it matches than its file's best chunk.
    weaker: f32,
}

impl Snapshot {
    /// The chunks that best match, the best first. Nothing, if nothing has to do with the question.
    pub fn search(&self, query: &Query) -> Result<Vec<Hit>, Error> {
        let question = Reading::new(&query.text);
        let candidates = gather(self, query, &question)?;
        let per_file = query.per_file.unwrap_or(usize::MAX).min(query.limit);
        let mut ranked: Vec<RankedChunk> =
            candidates.files.values().flat_map(|file| rank_chunks(file).take(per_file)).collect();
        ranked.sort_unstable_by(|a, b| b.points.total_cmp(&a.points).then(a.chunk.cmp(&b.chunk)));

        let Some(first) = ranked.first() else { return Ok(Vec::new()) };
        let strength = |found: &RankedChunk| strength::strength(&candidates, query, found.file, found.chunk);
        let best = strength(first);
        // Scores never rise down the list. Each is what its place allows, or less if the hit is weak by itself.
        let mut score = 1.0f32;
        let mut hits = Vec::new();
        for found in ranked.iter().take(query.limit) {
            let by_rank = best * ((found.points_for_score() - first.points_for_score()) / SCORE_SCALE).exp();
            score = score.min(by_rank).min(by_rank.midpoint(strength(found)));
            hits.push(Hit { chunk: self.chunk(found.chunk)?, score: score.into(), signals: found.signals() });
        }
        Ok(hits)
    }
}

/// Gives each chunk of a file the points of the file, less what it loses against the best chunk.
fn rank_chunks(file: &Candidate) -> impl Iterator<Item = RankedChunk<'_>> {
    // A symbol, a quotation or a line is in one chunk, and the file's others do not share in it.
    let at_stake = WEAKER_CHUNK + file.features.points_for(&DECISIVE);
    let of_file = file.features.points();
    file.chunks.iter().enumerate().map(move |(place, chunk)| {
        let best = file.chunks[0].relevance;
        let weaker = if chunk.relevance < best { 1.0 - chunk.relevance / best } else { 0.0 };
        let points = of_file - at_stake * weaker - LATER_CHUNK * place as f32;
        RankedChunk { file, chunk: chunk.id, points, weaker }
    })
}

impl RankedChunk<'_> {
    /// Its points, with the decisive features brought down to the size of the others.
    fn points_for_score(&self) -> f32 {
        self.points - 0.9 * self.file.features.points_for(&DECISIVE) * (1.0 - self.weaker)
    }

    fn signals(&self) -> Vec<Signal> {
        let features = &self.file.features;
        let mut signals = Vec::new();
        let mut add = |name, points: f32, detail: &str| {
            if points != 0.0 {
                signals.push(Signal { name, value: points.into(), detail: detail.to_owned() });
            }
        };
        for (value, feature) in features.0.iter().zip(FEATURES) {
            add(feature.name, value * feature.weight, feature.detail);
        }
        add("lesser-chunk", self.points - features.points(), "another chunk of the file matches better");
        signals.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        signals
    }
}
