//! The kinds of question, and the fitted model that tells them apart.

use inquest_fitted::{Table, softmax};

use crate::cues;

const WEIGHTS: Table = Table(include_str!("../fitted/kinds.txt"));

/// What sort of answer a question wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// What a repository, a folder or a file is.
    Overview,
    /// Steps, in the order that they run.
    Flow,
    /// The lines that decide or do something.
    Where,
    Value,
    /// Every member of a set.
    List,
    HowTo,
    /// All that a change to something would affect.
    Impact,
    Callers,
    /// Every line that names something.
    Uses,
    /// The code that something calls.
    Callees,
    Implementers,
    /// The tests of something.
    Tested,
    /// A reason, which a commit or a comment may give.
    Why,
    /// What some commits did, or when something came or went.
    Change,
    People,
    /// Anything else: what something is, and how it works.
    Explain,
    /// A pasted report, log or trace. It is known by its shape, and not by the model.
    Issue,
}

impl Kind {
    /// Those that the model chooses from.
    pub const WORDED: [Kind; 16] = {
        use Kind::*;
        [
            Overview,
            Flow,
            Where,
            Value,
            List,
            HowTo,
            Impact,
            Callers,
            Uses,
            Callees,
            Implementers,
            Tested,
            Why,
            Change,
            People,
            Explain,
        ]
    };

    pub fn name(self) -> &'static str {
        const NAMES: [&str; 17] = [
            "overview",
            "flow",
            "where",
            "value",
            "list",
            "howto",
            "impact",
            "callers",
            "uses",
            "callees",
            "implementers",
            "tests",
            "why",
            "change",
            "people",
            "explain",
            "issue",
        ];
        NAMES[self as usize]
    }
}

/// The chance of each kind, the likeliest first.
pub fn chances(question: &str) -> Vec<(Kind, f32)> {
    let mut scores = [0.0; Kind::WORDED.len()];
    for row in cues::of_question(question).iter().filter_map(|cue| WEIGHTS.row(cue)) {
        for (name, weight) in row.split(' ').filter_map(|entry| entry.split_once('=')) {
            if let Some(place) = Kind::WORDED.iter().position(|kind| kind.name() == name) {
                scores[place] += weight.parse().unwrap_or(0.0);
            }
        }
    }
    let mut chances: Vec<_> = Kind::WORDED.into_iter().zip(softmax(&scores)).collect();
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    chances
}

#[test]
fn a_kind_is_read_from_terse_chatty_and_mistyped_wording() {
    for (question, kind) in [
        ("no idea what I'm looking at here, what is this repo", Kind::Overview),
        ("what happpens when a parcel is returned", Kind::Flow),
        ("idle cart lifetime default?", Kind::Value),
        ("Who calls `Cart.total`?", Kind::Callers),
        ("would anything break if we dropped levy_for", Kind::Impact),
        ("Is rounding tested?", Kind::Tested),
        ("为什么要缓存订单?", Kind::Why),
        ("Where is the reason phrase set?", Kind::Where),
        ("total_with_tax", Kind::Explain),
    ] {
        assert_eq!(chances(question)[0].0, kind, "{question}");
    }
}
