//! Measures what a commit's patch has to do with a question, and whether a later patch undid it.

use std::collections::HashSet;

use super::terms::{TermSet, WeightedTerms};
use crate::patch::FilePatch;
use crate::{paths, text};

/// Of a longer patch, only the start of each file is looked at.
const MOST_HUNKS: usize = 60;
const MOST_LINES_OF_HUNK: usize = 400;
/// A line with fewer letters turns up anywhere by chance.
const FEWEST_LETTERS: usize = 4;

/// What the lines that a patch added hold, or those that it removed.
#[derive(Default)]
pub struct Side<'a> {
    /// The question's terms in its code.
    pub terms: TermSet,
    /// The largest share of the question in one line of code, and in one hunk.
    pub best_line: f64,
    pub best_hunk: f64,
    /// The same for a line of a changelog, a test or the docs.
    pub best_line_elsewhere: f64,
    /// How many of its lines of code hold each name that the question has.
    pub names: Vec<usize>,
    /// Its lines of code, trimmed.
    pub lines: HashSet<&'a str>,
}

#[derive(Default)]
pub struct PatchSignals<'a> {
    pub added: Side<'a>,
    pub removed: Side<'a>,
}

impl<'a> Side<'a> {
    fn measure(patch: &'a [FilePatch], mark: char, question: &mut WeightedTerms, names: &[&str]) -> Self {
        let mut side = Side { names: vec![0; names.len()], ..Side::default() };
        for file in patch {
            let is_code = paths::is_code(file.path());
            for hunk in file.hunks.iter().take(MOST_HUNKS) {
                let mut in_hunk = 0;
                for line in hunk.lines_marked(mark).take(MOST_LINES_OF_HUNK).map(str::trim) {
                    let terms = question.terms_in(line);
                    if !is_code {
                        side.best_line_elsewhere = side.best_line_elsewhere.max(question.share(terms));
                        continue;
                    }
                    in_hunk |= terms;
                    side.best_line = side.best_line.max(question.share(terms));
                    for (count, name) in side.names.iter_mut().zip(names).filter(|_| terms != 0) {
                        *count += usize::from(text::has_name(line, name));
                    }
                    if line.chars().filter(|c| c.is_alphanumeric()).nth(FEWEST_LETTERS - 1).is_some() {
                        side.lines.insert(line);
                    }
                }
                side.terms |= in_hunk;
                side.best_hunk = side.best_hunk.max(question.share(in_hunk));
            }
        }
        side
    }

    /// From 0 to 1: how many of the question's names this side has and the other lacks.
    pub fn names_only_here(&self, other: &Side) -> f64 {
        let only_here = self.names.iter().zip(&other.names).filter(|(own, other)| **own > 0 && **other == 0);
        only_here.count() as f64 / self.names.len().max(1) as f64
    }
}

impl<'a> PatchSignals<'a> {
    pub fn measure(patch: &'a [FilePatch], question: &mut WeightedTerms, names: &[&str]) -> Self {
        let added = Side::measure(patch, '+', question, names);
        PatchSignals { added, removed: Side::measure(patch, '-', question, names) }
    }

    /// Whether this patch puts back most of what an earlier one took out, or takes out most of what that added.
    /// A large patch that happens to do so is a rewrite, and no decision about the earlier one.
    pub fn undoes(&self, earlier: &PatchSignals) -> bool {
        let takes_most = |made: &Side, unmade: &Side, taken: &Side, given: &Side| {
            let own: Vec<_> = made.lines.difference(&unmade.lines).collect();
            let gone =
                own.iter().filter(|line| taken.lines.contains(**line) && !given.lines.contains(**line));
            gone.count() * 3 >= own.len().max(1) * 2 && taken.lines.len() <= own.len() * 4
        };
        takes_most(&earlier.added, &earlier.removed, &self.removed, &self.added)
            || takes_most(&earlier.removed, &earlier.added, &self.added, &self.removed)
    }
}
