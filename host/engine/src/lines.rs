//! Reads a file's lines from the index, so that what was left out or masked stays so.

use anyhow::Result;
use serde::Serialize;

use crate::{Fault, Opened};

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Lines {
    pub path: String,
    pub language: String,
    pub start_line: u32,
    pub end_line: u32,
    pub total_lines: u32,
    pub content: String,
}

impl Opened {
    /// Lines count from 1. An `end` beyond the file means its last line.
    pub fn lines(&self, path: &str, start: u32, end: u32) -> Result<Lines> {
        let name = &self.repository.name;
        let missing = || Fault::NotFound(format!("the index of {name} has no file `{path}`; search for it"));
        let text = self.snapshot.text(path)?.ok_or_else(missing)?;
        let total_lines = u32::try_from(text.lines().count())?;
        if start == 0 || start > end || start > total_lines.max(1) {
            let wanted = format!("give a start from 1 to {total_lines}, and an end that is not before it");
            return Err(Fault::Invalid(format!("{path} has {total_lines} lines; {wanted}")).into());
        }
        let end_line = end.min(total_lines);
        let lines: Vec<&str> = text.lines().take(end_line as usize).skip(start as usize - 1).collect();
        let language = self.snapshot.read(path, 1)?.map(|chunk| chunk.language).unwrap_or_default();
        Ok(Lines {
            path: path.to_owned(),
            language,
            start_line: start,
            end_line,
            total_lines,
            content: lines.join("\n"),
        })
    }
}
