//! Puts the candidates' chunks in order, and scores them.

use inquest_question::Reading;

use super::candidates::Candidate;
use super::gather::gather;
use super::model::{CUES, Cue};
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
/// Signals that put a hit far ahead in order to settle the order, and not because the rest are bad.
const DECISIVE: [Cue; 3] = [Cue::Place, Cue::Symbol, Cue::Quotation];

struct Ranked<'a> {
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
        let mut ranked: Vec<Ranked> =
            candidates.files.values().flat_map(|file| chunks(file).take(per_file)).collect();
        ranked.sort_unstable_by(|a, b| b.points.total_cmp(&a.points).then(a.chunk.cmp(&b.chunk)));

        let Some(first) = ranked.first() else { return Ok(Vec::new()) };
        let strength = |found: &Ranked| strength::strength(&candidates, query, found.file, found.chunk);
        let (best, mut score) = (strength(first), 1.0f32);
        let mut hits = Vec::new();
        for found in ranked.iter().take(query.limit) {
            let by_rank = best * ((found.merit() - first.merit()) / SCORE_SCALE).exp();
            score = score.min(by_rank).min(by_rank.midpoint(strength(found)));
            hits.push(Hit { chunk: self.chunk(found.chunk)?, score: score.into(), signals: found.signals() });
        }
        Ok(hits)
    }
}

fn chunks(file: &Candidate) -> impl Iterator<Item = Ranked<'_>> {
    // A symbol, a quotation or a line is in one chunk, and the file's others do not share in it.
    let at_stake = WEAKER_CHUNK + file.cues.points_for(&DECISIVE);
    let of_file = file.cues.points();
    file.chunks.iter().enumerate().map(move |(place, &(chunk, worth))| {
        let weaker = if worth < file.chunks[0].1 { 1.0 - worth / file.chunks[0].1 } else { 0.0 };
        let points = of_file - at_stake * weaker - LATER_CHUNK * place as f32;
        Ranked { file, chunk, points, weaker }
    })
}

impl Ranked<'_> {
    /// Its points, with the decisive signals brought down to the size of the others.
    fn merit(&self) -> f32 {
        self.points - 0.9 * self.file.cues.points_for(&DECISIVE) * (1.0 - self.weaker)
    }

    fn signals(&self) -> Vec<Signal> {
        let cues = &self.file.cues;
        let of_file = cues.0.iter().zip(CUES).map(|(value, cue)| (cue.name, value * cue.weight, cue.detail));
        let of_chunk =
            ("lesser-chunk", self.points - cues.points(), "another chunk of the file matches better");
        let mut signals: Vec<Signal> = of_file
            .chain([of_chunk])
            .filter(|(_, points, _)| *points != 0.0)
            .map(|(name, points, detail)| Signal { name, value: points.into(), detail: detail.to_owned() })
            .collect();
        signals.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        signals
    }
}
