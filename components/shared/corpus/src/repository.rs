//! A repository as one snapshot has it, wherever that is kept.

use std::path::is_separator;

use anyhow::Result;
use inquest_commits::archive::SymbolsByFile;
use inquest_commits::{ChangedFile, Deadline, Reader, TicketLinks};
use inquest_pipeline::types::Evidence;
use inquest_search::{Chunk, Query, Secrets, Snapshot};
use serde::Serialize;

use crate::excerpt::Excerpts;
use crate::fault::Fault;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

/// A commit's hash, and some of the files that it changed.
pub struct CommitFiles {
    pub hash: String,
    pub files: Vec<ChangedFile>,
}

pub trait Readable: Send + Sync {
    fn name(&self) -> &str;
    /// Tells it from another that has its name later.
    fn id(&self) -> String;
    /// Its folder or URL.
    fn location(&self) -> &str;
    fn snapshot(&self) -> &Snapshot;
    fn secrets(&self) -> Secrets;
    /// What the user should be told, such as that the snapshot is stale.
    fn notes(&self) -> &[String];

    /// Adds the chunks that are nearest in meaning, if it has vectors. The error is a note for the user.
    fn add_similar(&self, _query: &mut Query) -> Result<(), String> {
        Ok(())
    }

    fn has_history(&self) -> bool;
    /// The error is a sentence that says why there is none to read.
    fn history(&self, deadline: Deadline) -> Result<Reader<'_>, String>;
    fn ticket_links(&self) -> Option<TicketLinks>;
    /// For each commit, the definitions that it changed in those files, or `None` if they cannot be parsed here.
    fn changed_symbols(&self, commits: &[CommitFiles]) -> Result<Vec<Option<SymbolsByFile>>>;

    /// Also takes a whole path under the repository's folder. Either way it is only looked up, and never opened.
    fn relative_path(&self, path: &str) -> String {
        let below_root = path.strip_prefix(self.location()).and_then(|rest| rest.strip_prefix(is_separator));
        below_root.unwrap_or(path).replace(is_separator, "/").trim_start_matches("./").to_owned()
    }

    fn has_file(&self, path: &str) -> bool {
        self.snapshot().has_file(&self.relative_path(path))
    }

    /// Reads from the index, so what was left out or masked stays so. Lines count from 1, and an `end`
    /// beyond the file means its last line.
    fn lines(&self, path: &str, start: u32, end: u32) -> Result<Lines> {
        let path = &self.relative_path(path);
        let text =
            self.snapshot().text(path)?.ok_or_else(|| no_such_file(self.name(), self.snapshot(), path))?;
        let total_lines = u32::try_from(text.lines().count())?;
        if start == 0 || start > end || start > total_lines.max(1) {
            let wanted = format!("give a start from 1 to {total_lines}, and an end that is not before it");
            return Err(Fault::invalid(format!("{path} has {total_lines} lines; {wanted}")).into());
        }
        let end_line = end.min(total_lines);
        let lines: Vec<&str> = text.lines().take(end_line as usize).skip(start as usize - 1).collect();
        Ok(Lines {
            repo_name: self.name().to_owned(),
            repository_id: self.id(),
            path: path.to_owned(),
            language: self.snapshot().read(path, 1)?.map(|chunk| chunk.language).unwrap_or_default(),
            start_line: start,
            end_line,
            total_lines,
            content: lines.join("\n"),
            warnings: self.notes().to_vec(),
        })
    }

    /// One line of a file, if it has it. Of a long one, the part around `name`.
    fn line(&self, path: &str, line: u32, name: &str) -> Result<Option<String>> {
        let found = self.snapshot().span(path, line, line)?;
        Ok(found.map(|chunk| Excerpts::about(name).of_line(&chunk.content).to_owned()))
    }

    /// One of its chunks, as agents see it. The ledger gives it its id.
    fn evidence(&self, chunk: Chunk, score: f64) -> Evidence {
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

fn no_such_file(repository: &str, snapshot: &Snapshot, path: &str) -> Fault {
    let ending = format!("/{}", path.rsplit('/').next().unwrap_or(path));
    let namesake = snapshot.paths().find(|other| format!("/{other}").ends_with(&ending));
    let advice = match (snapshot.why_skipped(path), namesake) {
        (Some(reason), _) => format!("it was skipped ({reason})"),
        (None, Some(other)) => format!("did you mean `{other}`?"),
        (None, None) => "search for it".to_owned(),
    };
    Fault::not_found(format!("the index of {repository} has no file `{path}`; {advice}"))
}
