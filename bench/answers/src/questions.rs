//! Reads keyed questions.

use anyhow::{Context, Result};
use inquest_eval::keys::{Keys, Way};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Question {
    pub id: String,
    pub repo: String,
    pub question: String,
    #[serde(default)]
    pub kind: String,
    pub after: Option<String>,
    #[serde(default)]
    shows: Vec<Vec<Way>>,
    needed: Option<usize>,
    /// Of a question about callers, which has these in place of keys.
    #[serde(default)]
    pub callers: Vec<Site>,
    #[serde(default)]
    pub unresolved: Vec<Site>,
}

#[derive(Deserialize)]
pub struct Site {
    pub file: String,
    pub line: u32,
}

impl Site {
    /// A call that is wrapped may be cited by any of its lines.
    pub const NEAR: u32 = 2;
}

impl Question {
    pub fn keys(&self) -> Keys {
        let near = |Site { file, line }: &Site| {
            vec![Way::Lines {
                file: file.clone(),
                start_line: line.saturating_sub(Site::NEAR),
                end_line: line + Site::NEAR,
            }]
        };
        Keys {
            shows: self.shows.iter().cloned().chain(self.callers.iter().map(near)).collect(),
            needed: self.needed,
        }
    }

    /// Which of `folds` parts its repository is in.
    pub fn fold(&self, folds: u64) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.repo.as_bytes()) % folds
    }
}

pub fn read(paths: &[impl AsRef<std::path::Path>]) -> Result<Vec<Question>> {
    let mut questions = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let text =
            std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        for line in text.lines() {
            questions.push(serde_json::from_str(line).with_context(|| format!("in {}", path.display()))?);
        }
    }
    Ok(questions)
}
