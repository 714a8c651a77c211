//! Fits the weights of `src/rank/model.rs` to a question set, and says how well they carry over.
//!
//! `cargo run --release -p inquest-index --example tune -- QUESTIONS INDEXES...`
//!
//! QUESTIONS is JSON Lines of `repo`, `question` and `expected_files`. Each of INDEXES is a folder
//! with an index for each repository under its name, or `NAME=DIR` for one.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use inquest_index::tuning::{CUES, FIRST_FITTED, Measured, measure};
use inquest_index::{Query, Snapshot};

const RANKS: usize = 10;
const STEPS: usize = 150;
/// Pulls each weight towards 0, and more strongly its short and long forms towards each other.
const SHRINK: f32 = 0.001;
const SHRINK_APART: f32 = 0.003;

#[derive(serde::Deserialize)]
struct Labelled {
    repo: String,
    question: String,
    expected_files: Vec<String>,
}

struct Case {
    repo: String,
    measured: Measured,
    /// For each candidate.
    relevant: Vec<bool>,
    expected: usize,
}

/// For each signal, its weight in a short and in a long question.
type Weights = Vec<[f32; 2]>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [questions, indexes @ ..] = arguments.as_slice() else {
        return Err("give a file of questions, then a folder of indexes or NAME=DIR pairs".into());
    };
    let cases = load(Path::new(questions), indexes)?;

    let held_out = leave_one_out(&cases, None);
    println!("{:<28}{:>10}{:>10}{:>10}", "Left out of its own tuning", "questions", "NDCG@10", "recall@10");
    for repo in repositories(&cases) {
        report(
            repo,
            cases.iter().zip(&held_out).filter(|(case, _)| case.repo == repo).map(|(_, scores)| *scores),
        );
    }
    report("all", held_out.iter().copied());
    report("all, with the built-in weights", cases.iter().map(|case| judge(case, &built_in())));

    println!("\n{:<16}{:>8}{:>8}   change in NDCG@10 and recall@10 without it", "Signal", "short", "long");
    let [ndcg, recall] = mean(&held_out);
    for (cue, [short, long]) in
        fit(&cases.iter().collect::<Vec<_>>(), None).iter().enumerate().skip(FIRST_FITTED)
    {
        let without = mean(&leave_one_out(&cases, Some(cue)));
        println!(
            "{:<16}{short:>8.2}{long:>8.2}   {:+.4} {:+.4}",
            CUES[cue].name,
            without[0] - ndcg,
            without[1] - recall
        );
    }
    Ok(())
}

fn load(questions: &Path, indexes: &[String]) -> Result<Vec<Case>, Box<dyn Error>> {
    let text =
        std::fs::read_to_string(questions).map_err(|error| format!("{}: {error}", questions.display()))?;
    let mut snapshots = BTreeMap::new();
    let mut cases = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let Labelled { repo, question, expected_files } = serde_json::from_str(line)?;
        if !snapshots.contains_key(&repo) {
            let snapshot = index_of(&repo, indexes).map(|dir| Snapshot::open(&dir)).transpose()?.flatten();
            snapshots.insert(repo.clone(), snapshot.ok_or(format!("no index was given for {repo}"))?);
        }
        let measured =
            measure(&snapshots[&repo], &Query { text: question, limit: RANKS, ..Query::default() })?;
        let relevant = measured.files.iter().map(|(path, _)| expected_files.contains(path)).collect();
        cases.push(Case { repo, measured, relevant, expected: expected_files.len() });
    }
    Ok(cases)
}

fn index_of(repo: &str, indexes: &[String]) -> Option<PathBuf> {
    indexes.iter().find_map(|index| match index.split_once('=') {
        Some((name, dir)) => (name == repo).then(|| dir.into()),
        None => Some(Path::new(index).join(repo)).filter(|dir| dir.is_dir()),
    })
}

fn repositories(cases: &[Case]) -> std::collections::BTreeSet<&str> {
    cases.iter().map(|case| case.repo.as_str()).collect()
}

fn built_in() -> Weights {
    CUES.iter().map(|cue| [cue.short, cue.long]).collect()
}

fn points(case: &Case, weights: &Weights) -> Vec<f32> {
    let blended: Vec<f32> =
        weights.iter().map(|[short, long]| short + (long - short) * case.measured.wordiness).collect();
    case.measured
        .files
        .iter()
        .map(|(_, values)| values.iter().zip(&blended).map(|(a, b)| a * b).sum())
        .collect()
}

/// NDCG and recall, with binary gains.
fn judge(case: &Case, weights: &Weights) -> [f32; 2] {
    let mut ranked: Vec<_> = points(case, weights).into_iter().zip(&case.relevant).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let gain = |rank: usize| 1.0 / (rank as f32 + 2.0).log2();
    let found: Vec<usize> = (0..RANKS.min(ranked.len())).filter(|&rank| *ranked[rank].1).collect();
    let ideal: f32 = (0..case.expected.min(RANKS)).map(gain).sum();
    [found.iter().copied().map(gain).sum::<f32>() / ideal, found.len() as f32 / case.expected as f32]
}

fn leave_one_out(cases: &[Case], without: Option<usize>) -> Vec<[f32; 2]> {
    let others = |repo: &str| cases.iter().filter(|case| case.repo != repo).collect::<Vec<_>>();
    let fitted: BTreeMap<_, _> =
        repositories(cases).into_iter().map(|repo| (repo, fit(&others(repo), without))).collect();
    cases.iter().map(|case| judge(case, &fitted[case.repo.as_str()])).collect()
}

/// Minimises the loss of `add_gradient` by descent with momentum. The loss is convex and the fit
/// starts from 0, so the built-in weights leave no trace in it.
fn fit(cases: &[&Case], without: Option<usize>) -> Weights {
    let mut weights = built_in();
    weights[FIRST_FITTED..].fill([0.0; 2]);
    let mut velocity = vec![[0.0; 2]; weights.len()];
    for _ in 0..STEPS {
        let mut gradient = vec![[0.0; 2]; weights.len()];
        cases.iter().for_each(|case| add_gradient(case, &weights, &mut gradient));
        for cue in (FIRST_FITTED..weights.len()).filter(|cue| Some(*cue) != without) {
            let now = weights[cue];
            for end in 0..2 {
                let pull = SHRINK * now[end] + SHRINK_APART * (now[end] - now[1 - end]);
                velocity[cue][end] =
                    0.88 * velocity[cue][end] - 2.0 * (gradient[cue][end] / cases.len() as f32 + pull);
                weights[cue][end] += velocity[cue][end];
            }
        }
    }
    weights
}

/// The loss is the mean cross-entropy of choosing each expected file from among the unexpected ones.
fn add_gradient(case: &Case, weights: &Weights, gradient: &mut Weights) {
    let points = points(case, weights);
    let highest = points.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = points.iter().map(|points| (points - highest).exp()).collect();
    let wrong: f32 =
        odds.iter().zip(&case.relevant).filter(|(_, relevant)| !**relevant).map(|(odds, _)| odds).sum();
    let right = odds.iter().zip(&case.relevant).filter(|(_, relevant)| **relevant);
    let blame: f32 = right.map(|(odds, _)| 1.0 / (odds + wrong)).sum();

    let mut slope = vec![0.0; weights.len()];
    for (((_, values), odds), relevant) in case.measured.files.iter().zip(&odds).zip(&case.relevant) {
        let error = if *relevant { -wrong / (odds + wrong) } else { odds * blame };
        slope.iter_mut().zip(values).for_each(|(slope, value)| *slope += error * value);
    }
    for (total, slope) in gradient.iter_mut().zip(slope) {
        total[0] += slope * (1.0 - case.measured.wordiness) / case.expected as f32;
        total[1] += slope * case.measured.wordiness / case.expected as f32;
    }
}

fn mean(scores: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|figure| scores.iter().map(|scores| scores[figure]).sum::<f32>() / scores.len() as f32)
}

fn report(label: &str, scores: impl Iterator<Item = [f32; 2]>) {
    let scores: Vec<_> = scores.collect();
    let [ndcg, recall] = mean(&scores);
    println!("{label:<32}{:>6}{ndcg:>10.3}{recall:>10.3}", scores.len());
}
