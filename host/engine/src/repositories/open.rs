//! A repository as one snapshot has it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use inquest_history::{History, Permalinks};
use inquest_index::{Chunk, Snapshot, Summary};
use inquest_pipeline::types::Evidence;
use inquest_store::Repository;
use serde::Serialize;

use super::chunkers::ChunkerSource;
use super::files::Files;
use super::vectors::Vectors;
use crate::excerpt::Excerpts;
use crate::fault::Fault;

/// It goes on reading the same snapshot, however the repository changes. Cheap to clone.
#[derive(Clone)]
pub struct OpenRepository {
    pub repository: Repository,
    /// How many files the refresh that opened it added, read again or took out.
    pub changed: usize,
    /// Whether the snapshot may be behind the repository. A note then says why.
    pub(crate) is_stale: bool,
    /// What the user should be told, such as that the snapshot is stale.
    pub notes: Vec<String>,
    pub(crate) root: PathBuf,
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) history: Arc<History>,
    pub(crate) vectors: Option<Arc<Vectors>>,
    /// For files that are not in the snapshot, such as those of an earlier commit.
    pub(crate) chunkers: ChunkerSource,
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Lines {
    pub repo_name: String,
    /// As in a reply's `repository_ids`.
    pub repository_id: String,
    pub path: String,
    pub language: String,
    pub start_line: u32,
    pub end_line: u32,
    pub total_lines: u32,
    pub content: String,
    /// What a reader should know, such as that the index is stale.
    pub warnings: Vec<String>,
}

impl OpenRepository {
    pub fn name(&self) -> &str {
        &self.repository.name
    }

    pub(crate) fn files(&self) -> Files {
        Files::of(&self.repository, &self.chunkers.settings.home)
    }

    pub fn summary(&self) -> Summary {
        self.snapshot.summary()
    }

    /// `None` unless its remote is on a forge whose links are known.
    pub fn permalinks(&self) -> Option<Permalinks> {
        self.history.permalinks()
    }

    /// Also takes a whole path under the repository's folder. Either way it is only looked up, and never opened.
    pub fn relative_path<'a>(&self, path: &'a str) -> &'a str {
        let below_root = path.strip_prefix(&self.repository.location).and_then(|rest| rest.strip_prefix('/'));
        below_root.unwrap_or(path).trim_start_matches("./")
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.snapshot.has_file(self.relative_path(path))
    }

    /// Reads from the index, so what was left out or masked stays so. Lines count from 1, and an `end`
    /// beyond the file means its last line.
    pub fn lines(&self, path: &str, start: u32, end: u32) -> Result<Lines> {
        let path = self.relative_path(path);
        let text = self.snapshot.text(path)?.ok_or_else(|| self.no_such_file(path))?;
        let total_lines = u32::try_from(text.lines().count())?;
        if start == 0 || start > end || start > total_lines.max(1) {
            let wanted = format!("give a start from 1 to {total_lines}, and an end that is not before it");
            return Err(Fault::invalid(format!("{path} has {total_lines} lines; {wanted}")).into());
        }
        let end_line = end.min(total_lines);
        let lines: Vec<&str> = text.lines().take(end_line as usize).skip(start as usize - 1).collect();
        Ok(Lines {
            repo_name: self.name().to_owned(),
            repository_id: self.repository.id(),
            path: path.to_owned(),
            language: self.snapshot.read(path, 1)?.map(|chunk| chunk.language).unwrap_or_default(),
            start_line: start,
            end_line,
            total_lines,
            content: lines.join("\n"),
            warnings: self.notes.clone(),
        })
    }

    /// One line of a file, if it has it. Of a long one, the part around `name`.
    pub fn line(&self, path: &str, line: u32, name: &str) -> Result<Option<String>> {
        let found = self.snapshot.span(path, line, line)?;
        Ok(found.map(|chunk| Excerpts::about(name).of_line(&chunk.content).to_owned()))
    }

    fn no_such_file(&self, path: &str) -> Fault {
        let ending = format!("/{}", path.rsplit('/').next().unwrap_or(path));
        let namesake = self.snapshot.paths().find(|other| format!("/{other}").ends_with(&ending));
        let advice = match (self.snapshot.why_skipped(path), namesake) {
            (Some(reason), _) => format!("it was skipped ({reason})"),
            (None, Some(other)) => format!("did you mean `{other}`?"),
            (None, None) => "search for it".to_owned(),
        };
        Fault::not_found(format!("the index of {} has no file `{path}`; {advice}", self.name()))
    }

    /// One of its chunks, as agents see it. The ledger gives it its id.
    pub(crate) fn evidence(&self, chunk: Chunk, score: f64) -> Evidence {
        Evidence {
            id: String::new(),
            repository: self.name().to_owned(),
            path: chunk.path,
            language: chunk.language,
            purpose: chunk.purpose.as_str().to_owned(),
            name: chunk.name,
            kind: chunk.kind,
            start_line: chunk.start_line,
            end_line: chunk.end_line,
            score,
            content: Some(chunk.content),
        }
    }
}
