//! Asks about the history of a small repository.

use std::fs;
use std::path::Path;

use inquest_history::{Explained, History, Span};

pub use crate::git_repo::*;

pub const QUESTION: &str = "why is the tax rounded half up?";

impl Repo {
    pub fn history(&self) -> History {
        self.history_of(&self.root)
    }

    pub fn history_of(&self, root: &Path) -> History {
        History::new(root, &self.beside("cache"))
    }

    /// Asks [`QUESTION`] about the whole of a file.
    pub fn explain(&self, path: &str) -> Explained {
        self.explain_at(&self.root, path)
    }

    pub fn explain_at(&self, root: &Path, path: &str) -> Explained {
        let content = fs::read_to_string(root.join(path)).unwrap();
        self.history_of(root).explain(QUESTION, &[span(path, 1, &content)], 10, AMPLE, &never_cancelled())
    }
}

pub fn span(path: &str, start_line: u32, content: &str) -> Span {
    let end_line = start_line.saturating_add(content.lines().count().saturating_sub(1) as u32);
    Span { path: path.into(), name: String::new(), start_line, end_line, content: content.into() }
}

/// The subjects of the commits that changed the lines, the best first.
pub fn subjects(explained: &Explained) -> Vec<&str> {
    let touching = explained.commits.iter().filter(|commit| !commit.spans.is_empty());
    touching.map(|commit| commit.message.lines().next().unwrap_or_default()).collect()
}

#[track_caller]
pub fn assert_decided(explained: &Explained) {
    assert_eq!(subjects(explained), [DECISION, "Add prices"]);
    assert_eq!(explained.gaps, [""; 0]);
}

#[track_caller]
pub fn assert_gap(explained: &Explained, words: &str) {
    assert!(explained.gaps.iter().any(|gap| gap.contains(words)), "{:?}", explained.gaps);
}
