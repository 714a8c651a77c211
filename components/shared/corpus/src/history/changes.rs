//! Lists the commits of a part of the history, with the symbols that the first few changed.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use inquest_commits::{Clock, Deadline, Error, Reader, Topic, as_gap};
use inquest_pipeline::history::{Change, ChangeList, Extent};
use inquest_pipeline::types::Evidence;

use super::mentions::Mentions;
use super::records::{BUDGET, Records};
use crate::corpus::Corpus;
use crate::repository::{CommitFiles, Readable};

pub(super) const MOST_PATHS: usize = 100;
/// Each file is parsed twice. So only this many are, of one commit in a list and in all.
const FILES_OF_LISTED_COMMIT: usize = 3;
const MOST_FILES_PARSED: usize = 12;
const MOST_BYTES_PARSED: usize = 600_000;
const MOST_SYMBOLS: usize = 20;
const NOT_PARSED: &str = "A bundle knows which definitions a commit changed only for the newest commits.";

struct Request {
    extent: Extent,
    text: String,
    evidence: Vec<Evidence>,
    paths: Vec<String>,
    limit: usize,
}

/// From the first repository that has any commits there. That of the best evidence is tried first.
pub fn change_list(
    corpus: &Corpus,
    extent: Extent,
    text: String,
    evidence: Vec<Evidence>,
    paths: Vec<String>,
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Result<(ChangeList, Mentions)> {
    ensure!(paths.len() <= MOST_PATHS, "give up to {MOST_PATHS} paths");
    let request = Request { extent, text, evidence, paths, limit };
    let mut repositories: Vec<&dyn Readable> = corpus.repositories().collect();
    repositories
        .sort_by_key(|opened| request.evidence.first().is_none_or(|best| best.repository != opened.name()));
    let mut fallback = None;
    for opened in repositories {
        match request.list_in(opened, clock) {
            Ok(found) if found.0.principal.is_some() || found.0.total > 0 => return Ok(found),
            outcome if fallback.as_ref().is_none_or(Result::is_err) => fallback = Some(outcome),
            _ => {}
        }
    }
    fallback.unwrap_or_else(|| Err(anyhow!("there is no repository to read")))
}

impl Request {
    fn list_in(&self, opened: &dyn Readable, clock: &Arc<dyn Clock>) -> Result<(ChangeList, Mentions)> {
        let reader = opened.history(Deadline::new(BUDGET, clock)).map_err(anyhow::Error::msg)?;
        let records = Records::new(opened, &self.evidence);
        let topic = Topic { text: &self.text, spans: &records.spans(), paths: &self.paths };
        let found = reader.changes(&self.extent, &topic, self.limit).map_err(|error| match error {
            Error::NoSuchRevision(name) => {
                anyhow!("{} has no tag, branch or commit `{name}`.", opened.name())
            }
            error => anyhow!(as_gap(error)),
        })?;
        let named = if let Extent::PullRequest(number) = self.extent { Some(number) } else { None };
        let mentions = Mentions::of(opened, found.principal.iter(), named);
        let mut list = ChangeList {
            description: found.description,
            principal: found.principal.map(|principal| records.change(principal)),
            total: found.total as u32,
            changes: found.commits.into_iter().map(|described| records.change(described)).collect(),
            discussions: Vec::new(),
            gaps: reader.gaps(),
        };
        let are_all_named = match &mut list.principal {
            Some(principal) => {
                name_symbols(opened, &reader, std::slice::from_mut(principal), &[], MOST_FILES_PARSED)?
            }
            None => name_symbols(opened, &reader, &mut list.changes, &self.paths, FILES_OF_LISTED_COMMIT)?,
        };
        if !are_all_named {
            list.gaps.push(NOT_PARSED.to_owned());
        }
        Ok((list, mentions))
    }
}

/// Returns whether the files of every commit could be parsed.
fn name_symbols(
    opened: &dyn Readable,
    reader: &Reader,
    changes: &mut [Change],
    paths: &[String],
    files_each: usize,
) -> Result<bool> {
    let (mut files_left, mut bytes_left) = (MOST_FILES_PARSED, MOST_BYTES_PARSED);
    let mut named = Vec::new();
    let mut commits = Vec::new();
    for change in changes.iter_mut().filter(|change| change.group != "maintenance").take(MOST_FILES_PARSED) {
        // A commit whose files cannot be read is still listed.
        let files = reader
            .source_files_of(&change.commit.hash, paths, files_each.min(files_left))
            .unwrap_or_default();
        files_left = files_left.saturating_sub(files.len());
        bytes_left = bytes_left
            .saturating_sub(files.iter().flat_map(|it| [&it.old, &it.new]).flatten().map(Vec::len).sum());
        if !files.is_empty() {
            commits.push(CommitFiles { hash: change.commit.hash.clone(), files });
            named.push(change);
        }
        if files_left == 0 || bytes_left == 0 {
            break;
        }
    }
    let symbols = opened.changed_symbols(&commits)?;
    let are_all_named = symbols.iter().all(Option::is_some);
    for (change, of_files) in named.into_iter().zip(symbols) {
        for name in of_files.into_iter().flatten().flat_map(|(_, names)| names) {
            change.symbols.extend((!change.symbols.contains(&name)).then_some(name));
        }
        change.symbols.truncate(MOST_SYMBOLS);
    }
    Ok(are_all_named)
}
