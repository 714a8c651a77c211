//! Fits the models that read a question: its kind, its subject, and whether it is a follow-up.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use inquest_fitted::softmax;
use inquest_question::{Kind, cues};
use rustc_hash::FxHashMap;

use crate::files::{in_project, weights_text, write};
use crate::learning::Random;
use crate::questions;

const EPOCHS: usize = 25;
const RATE: f32 = 0.25;
const DECAY: f32 = 0.002;
/// The share of an example's cues that are hidden each time, so that no one of them is leant on.
const DROPPED: f32 = 0.25;
/// A smaller weight is not written.
const LEAST_WEIGHT: f32 = 0.06;
/// One wording in this many is left out, to measure on.
const FOLDS: usize = 8;
const QUESTIONS_IN_EACH_FRAME: usize = 5;

/// Some cues, and the class that they stand for.
type Example = (Vec<String>, usize);
type Weights = FxHashMap<String, Vec<f32>>;

pub fn fit() -> Result<()> {
    let (mut kinds, mut subjects, mut follow_ups) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |kind: &str, marked: &str, is_follow_up: bool, has_marks: bool| {
        let question = if has_marks { marked.replace(['[', ']'], "") } else { marked.to_owned() };
        let cues = cues::of_question(&question);
        kinds.extend(
            Kind::WORDED.iter().position(|known| known.name() == kind).map(|kind| (cues.clone(), kind)),
        );
        // Where there is a conversation, follow-ups are far more common than they are among these wordings.
        follow_ups
            .extend(std::iter::repeat_n((cues, usize::from(is_follow_up)), if is_follow_up { 6 } else { 1 }));
        if has_marks {
            subjects.extend(of_subject(marked));
        }
    };
    let wordings =
        |name: &str| std::fs::read_to_string(in_project(&format!("bench/answers/wordings/{name}.txt")));
    let mut plain = Vec::new();
    for kind in Kind::WORDED {
        let lines = wordings(kind.name())?;
        lines.lines().for_each(|line| add(kind.name(), line, false, true));
        plain.extend(lines.lines().map(str::to_owned));
    }
    for line in wordings("follow-ups")?.lines() {
        let (kind, question) = line.split_once('\t').context("a follow-up has no kind")?;
        add(kind, question, true, true);
    }
    let mut sets =
        Vec::from_iter(in_project("bench/answers/fitted-on").read_dir()?.flatten().map(|entry| entry.path()));
    sets.sort();
    for it in questions::read(&sets)? {
        add(&it.kind, &it.question, it.after.is_some(), false);
    }

    // Any greeting or aside may stand around any question. `_` marks the question's place.
    Random(1).shuffle(&mut plain);
    for (frame, questions) in wordings("chatter")?.lines().zip(plain.chunks(QUESTIONS_IN_EACH_FRAME)) {
        subjects.extend(questions.iter().flat_map(|marked| of_subject(&frame.replace('_', marked))));
    }

    let by_kind = |row: &[f32]| {
        let kept = Kind::WORDED.iter().zip(row).filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT * 2.0);
        Vec::from_iter(kept.map(|(kind, weight)| format!("{}={weight:.2}", kind.name()))).join(" ")
    };
    let odds = |row: &[f32]| {
        Some(row[1] - row[0])
            .filter(|odds| odds.abs() >= LEAST_WEIGHT * 2.0)
            .map(|odds| format!("{odds:.2}"))
            .unwrap_or_default()
    };
    fit_one("kinds", &kinds, Kind::WORDED.len(), &by_kind)?;
    fit_one("subject", &subjects, 2, &odds)?;
    fit_one("follow-up", &follow_ups, 2, &odds)
}

fn of_subject(marked: &str) -> Vec<Example> {
    let question = marked.replace(['[', ']'], "");
    cues::of_tokens(&cues::tokens(&question)).into_iter().zip(in_brackets(marked, &question)).collect()
}

/// For each token of a question, 1 if any of it is in brackets where it is marked.
fn in_brackets(marked: &str, question: &str) -> Vec<usize> {
    let mut is_inside = false;
    let mut bytes = Vec::new();
    for byte in marked.bytes() {
        match byte {
            b'[' | b']' => is_inside = byte == b'[',
            _ => bytes.push(is_inside),
        }
    }
    let is_marked = |token: &str| {
        bytes[token.as_ptr().addr() - question.as_ptr().addr()..][..token.len()].contains(&true)
    };
    cues::tokens(question).into_iter().map(|token| usize::from(is_marked(token))).collect()
}

fn fit_one(
    name: &str,
    examples: &[Example],
    classes: usize,
    text_of: &dyn Fn(&[f32]) -> String,
) -> Result<()> {
    let is_left_out = |example: &&Example| {
        (xxhash_rust::xxh3::xxh3_64(example.0.concat().as_bytes()) as usize).is_multiple_of(FOLDS)
    };
    let (left_out, rest): (Vec<&Example>, Vec<&Example>) = examples.iter().partition(is_left_out);
    let weights = train(rest, classes);
    let is_right = |(cues, class): &&&Example| {
        let scores = scores(&weights, cues.iter(), classes);
        scores.iter().all(|score| *score <= scores[*class])
    };
    println!(
        "{name}: {:.3} right of {} left out",
        left_out.iter().filter(is_right).count() as f32 / left_out.len() as f32,
        left_out.len()
    );

    let rows = train(examples.iter().collect(), classes).into_iter().map(|(cue, row)| (cue, text_of(&row)));
    let rows: BTreeMap<String, String> =
        rows.filter(|(cue, row)| !cue.is_empty() && !row.is_empty()).collect();
    write(&format!("components/shared/question/fitted/{name}.txt"), &weights_text("reading", &rows))
}

fn scores<'a>(weights: &Weights, cues: impl Iterator<Item = &'a String>, classes: usize) -> Vec<f32> {
    let mut scores = vec![0.0; classes];
    for row in cues.filter_map(|cue| weights.get(cue)) {
        scores.iter_mut().zip(row).for_each(|(score, weight)| *score += weight);
    }
    scores
}

/// Logistic regression by stochastic descent, on the cues that are seen more than once.
fn train(mut examples: Vec<&Example>, classes: usize) -> Weights {
    let mut counts = FxHashMap::<&String, usize>::default();
    let mut distinct = examples.clone();
    distinct.dedup();
    distinct.iter().flat_map(|(cues, _)| cues).for_each(|cue| *counts.entry(cue).or_default() += 1);
    let mut weights: Weights = counts
        .into_iter()
        .filter(|(_, count)| *count > 1)
        .map(|(cue, _)| (cue.clone(), vec![0.0; classes]))
        .collect();
    let mut random = Random(1);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut examples);
        let rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        for (cues, class) in &examples {
            let seen = Vec::from_iter(cues.iter().filter(|_| random.next() >= DROPPED));
            let chances = softmax(&scores(&weights, seen.iter().copied(), classes));
            for cue in seen {
                for (place, weight) in weights.get_mut(cue).into_iter().flatten().enumerate() {
                    *weight -= rate * (chances[place] - f32::from(place == *class) + DECAY * *weight);
                }
            }
        }
    }
    weights.values_mut().flatten().for_each(|weight| *weight *= 1.0 - DROPPED);
    weights
}
