//! Judges whether a reply shows the answer, by the keys of a keyed question.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A reader's patience, beyond which nothing counts. Each key adds a little, since a long list needs room.
const QUOTED_LINES: (usize, usize) = (40, 2);
const CHARACTERS: (usize, usize) = (6_000, 200);
const COMMITS: usize = 3;

/// What a good answer shows. With no keys, the repository has no answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    /// Each key is a list of ways to show it, of which any one will do.
    pub shows: Vec<Vec<Way>>,
    /// How many keys make it answered. All of them, if absent.
    pub needed: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a key: `file` with `start_line` and `end_line`, or `commit`, or `text`")]
pub enum Way {
    Lines { file: String, start_line: u32, end_line: u32 },
    Commit { commit: String },
    Text { text: String },
}

/// What a reply shows, in its order.
#[derive(Default)]
pub struct Shown {
    pub lines: Vec<(String, u32)>,
    pub commits: Vec<String>,
    pub text: String,
}

impl Shown {
    /// From the `answer` and the `claims` of a reply.
    pub fn of_reply(reply: &Value) -> Self {
        let mut shown =
            Self { text: reply["answer"].as_str().unwrap_or_default().to_owned(), ..Self::default() };
        for claim in reply["claims"].as_array().into_iter().flatten() {
            shown.text.extend(["\n", claim["quote"].as_str().unwrap_or_default()]);
            let commit = claim["commit"].as_str().map(str::to_owned);
            shown.commits.extend(commit.filter(|commit| !shown.commits.contains(commit)));
            let source = &claim["source"];
            let line = |end: &str| source[end].as_u64().unwrap_or_default() as u32;
            if let Some(path) = source["file_path"].as_str().filter(|_| claim["verified"] == true) {
                shown.add_lines(path, line("start_line"), line("end_line"));
            }
        }
        shown
    }

    pub fn add_lines(&mut self, path: &str, start: u32, end: u32) {
        for line in (start..=end).map(|line| (path.to_owned(), line)) {
            self.lines.extend(Some(line).filter(|line| !self.lines.contains(line)));
        }
    }
}

impl Keys {
    /// For each key, whether it is shown.
    pub fn met(&self, shown: &Shown) -> Vec<bool> {
        let keys = self.shows.len();
        let lines = &shown.lines[..shown.lines.len().min(QUOTED_LINES.0 + QUOTED_LINES.1 * keys)];
        let commit_keys =
            self.shows.iter().filter(|ways| matches!(ways.first(), Some(Way::Commit { .. }))).count();
        let commits = &shown.commits[..shown.commits.len().min(COMMITS.max(2 * commit_keys))];
        let text: String = folded(&shown.text).chars().take(CHARACTERS.0 + CHARACTERS.1 * keys).collect();
        let is_shown = |way: &Way| match way {
            Way::Lines { file, start_line, end_line } => {
                lines.iter().any(|(path, line)| path == file && (start_line..=end_line).contains(&line))
            }
            Way::Commit { commit } => commits.iter().any(|cited| commit.starts_with(cited)),
            Way::Text { text: wanted } => text.contains(&folded(wanted)),
        };
        self.shows.iter().map(|ways| ways.iter().any(is_shown)).collect()
    }

    pub fn needed(&self) -> usize {
        self.needed.unwrap_or(self.shows.len())
    }

    /// `found` is false for "not found here", which is right only where there are no keys.
    pub fn is_answered(&self, shown: &Shown, found: bool) -> bool {
        if self.shows.is_empty() {
            return !found;
        }
        found && self.met(shown).into_iter().filter(|is_met| *is_met).count() >= self.needed()
    }
}

fn folded(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_key_counts_only_within_a_readers_patience() {
    let keys: Keys = serde_json::from_str(
        r#"{"shows": [[{"file": "a.py", "start_line": 50, "end_line": 51}], [{"commit": "abc123"}, {"text": "30  Days"}]]}"#,
    )
    .unwrap();
    let shown = |start| {
        let mut shown = Shown { text: "It lasts 30\ndays.".to_owned(), ..Shown::default() };
        shown.add_lines("a.py", start, 60);
        shown
    };
    assert_eq!(keys.met(&shown(1)), [false, true]);
    assert!(keys.is_answered(&shown(45), true) && !keys.is_answered(&shown(45), false));
    assert!(Keys::default().is_answered(&Shown::default(), false));
}
