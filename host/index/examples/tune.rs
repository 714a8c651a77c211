//! Fits the weights of `src/rank/model.rs` to a question set, and says how well they carry over.
//!
//! `cargo run --release -p inquest-index --example tune -- QUESTIONS INDEXES...`
//!
//! QUESTIONS is JSON Lines of `repo`, `question` and `expected_files`. Each of INDEXES is a folder
//! with an index for each repository under its name, or `NAME=DIR` for one.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};

use inquest_index::tuning::{FEATURES, FIRST_FITTED, measure};
use inquest_index::{Query, Snapshot};

const RANKS: usize = 10;
const STEPS: usize = 120;
const LEARNING_RATE: f32 = 2.5;
const MOMENTUM: f32 = 0.88;
/// Pulls each weight towards 0.
const WEIGHT_DECAY: f32 = 0.0002;
/// At 0 the loss is cross-entropy. Above it, an expected file that is far out of reach, as one that
/// a label names in passing is, pulls less on the weights.
const TOLERANCE: f32 = 0.6;

/// A number for each signal.
type Row = [f32; FEATURES.len()];

#[derive(serde::Deserialize)]
struct Labelled {
    repo: String,
    question: String,
    expected_files: Vec<String>,
}

struct Case {
    repo: String,
    /// Each candidate's signals, and whether it is expected.
    files: Vec<(Row, bool)>,
    expected: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [questions, indexes @ ..] = arguments.as_slice() else {
        return Err("give a file of questions, then a folder of indexes or NAME=DIR pairs".into());
    };
    let cases = load(Path::new(questions), indexes)?;
    if repositories(&cases).len() < 2 {
        return Err(
            "the questions must be about two repositories or more, so that one can be left out".into()
        );
    }

    let held_out = leave_one_out(&cases, None);
    println!("{:<28}{:>10}{:>10}{:>10}", "Left out of its own tuning", "questions", "NDCG@10", "recall@10");
    for repo in repositories(&cases) {
        let own = cases.iter().zip(&held_out).filter(|(case, _)| case.repo == repo);
        report(repo, own.map(|(_, scores)| *scores));
    }
    report("all", held_out.iter().copied());
    report("all, with the built-in weights", cases.iter().map(|case| ndcg_and_recall(case, &built_in())));

    println!("\n{:<16}{:>8}   change in NDCG@10 and recall@10 without it", "Signal", "weight");
    let [ndcg, recall] = mean(&held_out);
    let weights = fit(&cases.iter().collect::<Vec<_>>(), None);
    for (feature, weight) in weights.iter().enumerate().skip(FIRST_FITTED) {
        let without = mean(&leave_one_out(&cases, Some(feature)));
        println!(
            "{:<16}{weight:>8.1}   {:+.3} {:+.3}",
            FEATURES[feature].name,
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
        if expected_files.is_empty() {
            return Err(format!("no files are expected for {question:?}").into());
        }
        if !snapshots.contains_key(&repo) {
            let snapshot = index_of(&repo, indexes).map(|dir| Snapshot::open(&dir)).transpose()?.flatten();
            snapshots.insert(repo.clone(), snapshot.ok_or(format!("no index was given for {repo}"))?);
        }
        let measured =
            measure(&snapshots[&repo], &Query { text: question, limit: RANKS, ..Query::default() })?;
        let files = measured.into_iter().map(|(path, row)| (row, expected_files.contains(&path))).collect();
        cases.push(Case { repo, files, expected: expected_files.len() });
    }
    Ok(cases)
}

fn index_of(repo: &str, indexes: &[String]) -> Option<PathBuf> {
    indexes.iter().find_map(|index| match index.split_once('=') {
        Some((name, dir)) => (name == repo).then(|| dir.into()),
        None => Some(Path::new(index).join(repo)).filter(|dir| dir.is_dir()),
    })
}

fn repositories(cases: &[Case]) -> BTreeSet<&str> {
    cases.iter().map(|case| case.repo.as_str()).collect()
}

fn built_in() -> Row {
    std::array::from_fn(|feature| FEATURES[feature].weight)
}

fn points(signals: &Row, weights: &Row) -> f32 {
    signals.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

fn gain(rank: usize) -> f32 {
    1.0 / (rank as f32 + 2.0).log2()
}

fn ideal_gain(case: &Case) -> f32 {
    (0..case.expected.min(RANKS)).map(gain).sum()
}

/// NDCG and recall, with binary gains.
fn ndcg_and_recall(case: &Case, weights: &Row) -> [f32; 2] {
    let mut ranked: Vec<_> =
        case.files.iter().map(|(row, expected)| (points(row, weights), *expected)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let found: Vec<usize> = (0..RANKS.min(ranked.len())).filter(|&rank| ranked[rank].1).collect();
    [
        found.iter().copied().map(gain).sum::<f32>() / ideal_gain(case),
        found.len() as f32 / case.expected as f32,
    ]
}

fn leave_one_out(cases: &[Case], without: Option<usize>) -> Vec<[f32; 2]> {
    let fit_others =
        |repo| (repo, fit(&cases.iter().filter(|case| case.repo != repo).collect::<Vec<_>>(), without));
    let fitted: BTreeMap<&str, Row> = repositories(cases).into_iter().map(fit_others).collect();
    cases.iter().map(|case| ndcg_and_recall(case, &fitted[case.repo.as_str()])).collect()
}

/// Gradient descent with momentum. It starts from 0, so the built-in weights do not affect the result.
fn fit(cases: &[&Case], without: Option<usize>) -> Row {
    let mut weights = built_in();
    weights[FIRST_FITTED..].fill(0.0);
    let mut velocity = Row::default();
    for step in 0..STEPS {
        // At the start every file is far out of reach.
        let tolerance = if step < STEPS / 10 { 0.0 } else { TOLERANCE };
        let mut gradient = Row::default();
        cases.iter().for_each(|case| add_gradient(case, &weights, tolerance, &mut gradient));
        for feature in (FIRST_FITTED..FEATURES.len()).filter(|feature| Some(*feature) != without) {
            let slope = gradient[feature] / cases.len() as f32 + WEIGHT_DECAY * weights[feature];
            velocity[feature] = MOMENTUM * velocity[feature] - LEARNING_RATE * slope;
            weights[feature] += velocity[feature];
        }
    }
    weights
}

/// The loss is that of choosing each expected file from among the unexpected ones, by softmax.
fn add_gradient(case: &Case, weights: &Row, tolerance: f32, gradient: &mut Row) {
    let mut odds: Vec<f32> = case.files.iter().map(|(row, _)| points(row, weights)).collect();
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    odds.iter_mut().for_each(|points| *points = (*points - highest).max(-60.0).exp());
    let of = |wanted: bool| {
        odds.iter().zip(&case.files).filter(move |(_, file)| file.1 == wanted).map(|(odds, _)| *odds)
    };
    let unexpected_odds: f32 = of(false).sum();
    let scale = 1.0 / ideal_gain(case);
    let pull =
        |odds: f32| scale * (odds / (odds + unexpected_odds)).powf(tolerance) / (odds + unexpected_odds);
    let total_pull: f32 = of(true).map(pull).sum();
    for ((row, expected), &odds) in case.files.iter().zip(&odds) {
        let error = if *expected { -unexpected_odds * pull(odds) } else { odds * total_pull };
        gradient.iter_mut().zip(row).for_each(|(slope, value)| *slope += error * value);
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
