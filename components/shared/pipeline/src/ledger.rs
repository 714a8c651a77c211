//! Everything that the host has shown to a question's agents, by id.

use serde::{Deserialize, Serialize};

use crate::types::{Commit, Evidence};

/// The kind of evidence that holds what a commit changed in a file. Its name is the commit's hash.
pub const DIFF: &str = "diff";

/// Agents pass ids around, and only the ledger says what an id stands for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub evidence: Vec<Evidence>,
    pub commits: Vec<Commit>,
}

impl Ledger {
    pub fn evidence(&self, id: &str) -> Option<&Evidence> {
        self.evidence.iter().find(|evidence| evidence.id == id)
    }

    pub fn commit(&self, id: &str) -> Option<&Commit> {
        self.commits.iter().find(|commit| commit.id == id)
    }

    /// Gives evidence its id. The same lines always get the same one, and keep the score of the
    /// first search that found them.
    pub fn enter_evidence(&mut self, mut new: Evidence) -> Evidence {
        let place = |e: &Evidence| (e.repository.clone(), e.path.clone(), e.start_line, e.end_line);
        let wanted = place(&new);
        // A diff is not the file's lines, nor another commit's diff.
        let is_same = |old: &&mut Evidence| {
            let is_diff = old.kind == DIFF || new.kind == DIFF;
            old.start_line == new.start_line
                && place(old) == wanted
                && (!is_diff || (&old.name, &old.content) == (&new.name, &new.content))
        };
        match self.evidence.iter_mut().find(is_same) {
            Some(old) => {
                new.id.clone_from(&old.id);
                if old.score == 0.0 {
                    old.score = new.score;
                }
            }
            None => {
                new.id = format!("E{}", self.evidence.len() + 1);
                self.evidence.push(new.clone());
            }
        }
        new
    }

    pub fn enter_commit(&mut self, mut new: Commit) -> Commit {
        match self.commits.iter().find(|old| old.hash == new.hash && old.repository == new.repository) {
            Some(old) => new.id.clone_from(&old.id),
            None => {
                new.id = format!("C{}", self.commits.len() + 1);
                self.commits.push(new.clone());
            }
        }
        new
    }
}
