//! Finds the project's files, and writes weights into them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The text of a file of weights. `task` is what this tool was asked to do.
pub fn weights_text(task: &str, rows: &BTreeMap<String, String>) -> String {
    let lines = rows.iter().map(|(name, row)| format!("{name}\t{row}\n"));
    format!("# Written by `fit-answers {task}`: see docs/answers.md.\n{}", lines.collect::<String>())
}

pub fn write(path: &str, text: &str) -> Result<()> {
    Ok(std::fs::write(in_project(path), text)?)
}
