//! Fits the navigator's models: of lines first, and then of groups and steps, which rest on the chances of lines.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::Result;
use inquest_eval::keys::{Keys, Way};
use inquest_fitted::{Features, Network, softmax};
use inquest_navigator::judge::{Choice, Excerpt, Fitted, Judge};

use crate::answering::{Tally, answer};
use crate::files::{weights_text, write};
use crate::learning::{Example, Inputs, Model, Names, Settings};
use crate::questions::Question;
use crate::server::Server;

const FOLDS: u64 = 3;
const LINES: Settings = Settings { units: 2, epochs: 10, rate: 0.02, decay: 0.002, variant_decay: 0.02 };
const OTHERS: Settings = Settings { units: 0, epochs: 60, rate: 0.04, decay: 0.004, variant_decay: 0.0 };

/// One choice that the navigator made for a question.
struct Recorded {
    candidates: Vec<Inputs>,
    /// For each thing that should be shown, the candidates that show it.
    wanted: Vec<Vec<usize>>,
    kind: String,
    fold: u64,
}

impl Example for Recorded {
    fn candidates(&self) -> &[Inputs] {
        &self.candidates
    }

    /// The loss is the mean, over what is wanted, of the log of the chance of its candidates together.
    fn slopes(&self, scores: &[f32]) -> Vec<f32> {
        let mut slopes = softmax(scores);
        for right in &self.wanted {
            let among_right = softmax(&Vec::from_iter(right.iter().map(|&place| scores[place])));
            right
                .iter()
                .zip(among_right)
                .for_each(|(&place, share)| slopes[place] -= share / self.wanted.len() as f32);
        }
        slopes
    }
}

/// Scores with the weights that have been fitted in this run, and else with those that were built in.
#[derive(Default)]
struct Latest(BTreeMap<Choice, String>);

impl Judge for Latest {
    fn score(
        &self,
        choice: Choice,
        variant: &str,
        candidates: &[Features],
        shown: &dyn Fn(usize) -> Vec<Excerpt>,
    ) -> Vec<f32> {
        let Some(weights) = self.0.get(&choice) else {
            return Fitted.score(choice, variant, candidates, shown);
        };
        let network = Network::read(weights, variant);
        candidates.iter().map(|features| network.score(features)).collect()
    }
}

struct Recorder<'a> {
    choice: Choice,
    latest: &'a Latest,
    question: &'a Question,
    names: &'a RefCell<Names>,
    recorded: RefCell<Option<Recorded>>,
}

impl Judge for Recorder<'_> {
    fn score(
        &self,
        choice: Choice,
        variant: &str,
        candidates: &[Features],
        shown: &dyn Fn(usize) -> Vec<Excerpt>,
    ) -> Vec<f32> {
        if choice == self.choice {
            let keys = self.question.keys();
            let met = Vec::from_iter((0..candidates.len()).map(|place| met_by(&keys, &shown(place))));
            let inputs =
                candidates.iter().map(|features| self.names.borrow_mut().inputs(features.iter(), variant));
            let wanted = wanted(choice, &keys, &met);
            self.recorded.replace(Some(Recorded {
                candidates: inputs.collect(),
                wanted,
                kind: self.question.kind.clone(),
                fold: self.question.fold(FOLDS),
            }));
        }
        self.latest.score(choice, variant, candidates, shown)
    }
}

/// For each key, whether these excerpts show it, however long they are.
fn met_by(keys: &Keys, excerpts: &[Excerpt]) -> Vec<bool> {
    let is_shown = |way: &Way| {
        excerpts.iter().any(|it| match way {
            Way::Lines { file, start_line, end_line } => {
                *file == it.path && *start_line <= it.end_line && it.start_line <= *end_line
            }
            Way::Text { text } => it.text.to_lowercase().contains(&text.to_lowercase()),
            Way::Commit { .. } => false,
        })
    };
    keys.shows.iter().map(|ways| ways.iter().any(is_shown)).collect()
}

/// A group has to be the whole list. A line or a step has to show one key.
fn wanted(choice: Choice, keys: &Keys, met: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let those = |is_right: &dyn Fn(&Vec<bool>) -> bool| {
        Vec::from_iter((0..met.len()).filter(|&place| is_right(&met[place])))
    };
    let mut wanted = match choice {
        Choice::Groups => vec![those(&|met| met.iter().filter(|is_met| **is_met).count() >= keys.needed())],
        _ => (0..keys.shows.len()).map(|key| those(&|met| met[key])).collect(),
    };
    wanted.retain(|right| !right.is_empty());
    wanted
}

pub fn fit(server: &Server, questions: &[Question]) -> Result<()> {
    let mut latest = Latest::default();
    for (choice, name, settings, kind) in [
        (Choice::Lines, "lines", LINES, None),
        (Choice::Groups, "groups", OTHERS, Some("list")),
        (Choice::Steps, "steps", OTHERS, Some("flow")),
        (Choice::StepLines, "step-lines", Settings { epochs: 25, ..OTHERS }, Some("flow")),
    ] {
        let names = RefCell::default();
        let mut recorded = Vec::new();
        let is_used = |it: &&Question| {
            !it.keys().shows.is_empty()
                && kind.map_or(!matches!(&*it.kind, "why" | "change" | "people" | ""), |kind| it.kind == kind)
        };
        for question in questions.iter().filter(is_used) {
            let recorder =
                Recorder { choice, latest: &latest, question, names: &names, recorded: RefCell::default() };
            answer(server, question, &recorder, &latest)?;
            recorded.extend(recorder.recorded.into_inner());
        }
        let names = names.into_inner();
        validate(name, &names, &recorded, settings);
        let model = Model::train(
            &names,
            &Vec::from_iter(recorded.iter().filter(|it| !it.wanted.is_empty())),
            settings,
        );
        let weights = weights_text("choices", &model.rows(&names));
        write(&format!("components/agents/navigator/fitted/{name}.txt"), &weights)?;
        latest.0.insert(choice, weights);
    }
    Ok(())
}

/// Prints how often a right candidate is there at all, is first and is among the first five, on repositories that
/// were left out of the fit.
fn validate(name: &str, names: &Names, recorded: &[Recorded], settings: Settings) {
    let mut tallies = [("there", usize::MAX), ("first", 1), ("in five", 5)]
        .map(|(title, most)| (title, most, Tally::default()));
    for fold in 0..FOLDS {
        let model = Model::train(
            names,
            &Vec::from_iter(recorded.iter().filter(|it| it.fold != fold && !it.wanted.is_empty())),
            settings,
        );
        for it in recorded.iter().filter(|it| it.fold == fold) {
            let scores = Vec::from_iter(it.candidates.iter().map(|inputs| model.score(inputs)));
            let best = it.wanted.iter().flatten().map(|&place| scores[place]).reduce(f32::max);
            let ahead = best.map(|best| scores.iter().filter(|score| **score > best).count());
            tallies
                .iter_mut()
                .for_each(|(_, most, tally)| tally.add(&it.kind, ahead.is_some_and(|ahead| ahead < *most)));
        }
    }
    for (title, _, tally) in tallies {
        print!("{name}, {title}: ");
        tally.print();
    }
}
