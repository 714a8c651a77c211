//! Puts the candidates in order, and scores them.

use inquest_question::Reading;
use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Candidates};
use super::features::{Feature, Features, GROUPS};
use super::gather::gather;
use super::model::{self, DECISIVE, SUPPORT};
use super::query::{Hit, Query, Signal};
use super::strength::strength;
use crate::{Error, Snapshot};

/// A hit this many points behind the first scores 1/e of it.
const SCORE_SCALE: f32 = 8.0;

struct Ranked<'a> {
    candidate: &'a Candidate,
    of_features: Features,
    /// What a file's best chunk gains because the answer may be in one of its others.
    for_its_file: f32,
    /// What it gains because the best matches use its file.
    as_support: f32,
    points: f32,
}

impl Snapshot {
    /// The chunks that best match, the best first. Nothing, if nothing has to do with the question.
    pub fn search(&self, query: &Query) -> Result<Vec<Hit>, Error> {
        let question = Reading::new(&query.text);
        let candidates = gather(self, query, &question)?;
        let ranked = rank(&candidates, query.per_file.unwrap_or(usize::MAX));

        let Some(first) = ranked.first() else { return Ok(Vec::new()) };
        let strength = |found: &Ranked| strength(&candidates, query, found.candidate);
        let best = strength(first);
        // Scores never rise down the list. Each is what its place allows, or less if the hit is weak by itself.
        let mut score = 1.0f32;
        let mut hits = Vec::new();
        for found in ranked.iter().take(query.limit) {
            let by_rank = best * ((found.points_for_score() - first.points_for_score()) / SCORE_SCALE).exp();
            score = score.min(by_rank).min(by_rank.midpoint(strength(found)));
            let chunk = self.chunk(found.candidate.chunk)?;
            hits.push(Hit { chunk, score: score.into(), signals: found.signals() });
        }
        Ok(hits)
    }
}

/// The best first. A file is as likely to hold the answer as all its chunks together, and its best chunk stands
/// for it. So the files come in the same order however many chunks of each are asked for.
fn rank<'a>(candidates: &'a Candidates, per_file: usize) -> Vec<Ranked<'a>> {
    let by_points = |a: &Ranked, b: &Ranked| {
        b.points.total_cmp(&a.points).then(a.candidate.chunk.cmp(&b.candidate.chunk))
    };
    let all: Vec<&Candidate> = candidates.chunks.values().collect();
    let mut ranked = Vec::new();
    for of_file in all.chunk_by(|a, b| a.file == b.file) {
        let mut chunks: Vec<Ranked> = of_file.iter().map(|candidate| Ranked::new(candidate)).collect();
        chunks.sort_unstable_by(by_points);
        let odds: f32 = chunks.iter().map(|chunk| (chunk.points - chunks[0].points).exp()).sum();
        chunks[0].for_its_file = odds.ln();
        chunks[0].points += odds.ln();
        ranked.extend(chunks.into_iter().take(per_file));
    }
    ranked.sort_unstable_by(by_points);
    raise_supporting_files(&mut ranked);
    ranked.sort_by(|a, b| b.points.total_cmp(&a.points));
    ranked
}

/// After the first file, a reader needs the files that it builds on more than its rivals. None overtakes it.
fn raise_supporting_files(ranked: &mut [Ranked]) {
    let Some((first, rest)) = ranked.split_first_mut() else { return };
    let mut seen = FxHashSet::from_iter([first.candidate.file]);
    for found in rest.iter_mut().filter(|found| seen.insert(found.candidate.file)) {
        let raised = found.points + SUPPORT * found.candidate.features[Feature::FileCalled];
        found.as_support = raised.min(first.points) - found.points;
        found.points = raised.min(first.points);
    }
}

impl<'a> Ranked<'a> {
    fn new(candidate: &'a Candidate) -> Self {
        let of_features = model::points(&candidate.features);
        Ranked {
            candidate,
            of_features,
            for_its_file: 0.0,
            as_support: 0.0,
            points: of_features.0.iter().sum(),
        }
    }

    /// Its points, with the decisive features brought down to the size of the others.
    fn points_for_score(&self) -> f32 {
        self.points - 0.93 * DECISIVE.iter().map(|(feature, _)| self.of_features[*feature]).sum::<f32>()
    }

    fn signals(&self) -> Vec<Signal> {
        let mut signals = Vec::new();
        let mut add = |name, points: f32, detail: &str| {
            if points != 0.0 {
                signals.push(Signal { name, value: points.into(), detail: detail.to_owned() });
            }
        };
        for group in GROUPS {
            add(
                group.name,
                group.features.iter().map(|feature| self.of_features[*feature]).sum(),
                group.detail,
            );
        }
        add("best-of-file", self.for_its_file, "it stands for the other good chunks of its file");
        add("supports", self.as_support, "the best matches build on its file");
        signals.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        signals
    }
}
