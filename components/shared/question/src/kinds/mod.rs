//! The kinds of question. Each has a file with one function, `is_asked`, and its tests.
//!
//! To add a kind, write that file, and give it a variant of [`Kind`] and a row of `RECOGNISERS`.

mod callees;
mod callers;
mod impact;
mod overview;
mod tested;
mod why;

pub use impact::impact_subject;

use crate::wording::Wording;

/// What sort of answer a question wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A reason, which a commit or a comment may give.
    Why,
    /// All that a change to something would affect.
    Impact,
    /// The code that uses something.
    Callers,
    /// The code that something calls.
    Callees,
    /// The tests of something.
    Tested,
    /// What the repository as a whole is.
    Overview,
    /// Anything else: where something is, and how it works.
    Explain,
}

type Recogniser = fn(&Wording) -> bool;

/// A question that fits several kinds is of the first.
const RECOGNISERS: &[(Kind, Recogniser)] = &[
    (Kind::Why, why::is_asked),
    (Kind::Impact, impact::is_asked),
    (Kind::Callers, callers::is_asked),
    (Kind::Callees, callees::is_asked),
    (Kind::Tested, tested::is_asked),
    (Kind::Overview, overview::is_asked),
];

impl Kind {
    pub(crate) fn of(question: &Wording) -> Kind {
        let first = RECOGNISERS.iter().find(|(_, is_asked)| is_asked(question));
        first.map_or(Kind::Explain, |(kind, _)| *kind)
    }

    pub(crate) fn fits(self, question: &Wording) -> bool {
        self == Kind::Explain
            || RECOGNISERS.iter().any(|(kind, is_asked)| *kind == self && is_asked(question))
    }
}
