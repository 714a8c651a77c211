//! Lists the commits of a part of the history, with the symbols that the first few changed.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use inquest_history::{Error, Reader, Topic, as_gap};
use inquest_index::with_chunker_stack;
use inquest_pipeline::history::{Change, ChangeList, Extent};
use inquest_pipeline::types::Evidence;
use tokio_util::sync::CancellationToken;

use super::discussions::Wanted;
use crate::corpus::search::Corpus;
use crate::past::{BUDGET, How, Parser, Records};
use crate::repositories::OpenRepository;
use crate::threads::cancellable;

pub(super) const MOST_PATHS: usize = 100;
/// Each file is parsed twice. So only this many are, of one commit in a list and in all.
const FILES_OF_LISTED_COMMIT: usize = 3;
const MOST_FILES_PARSED: usize = 12;
const MOST_BYTES_PARSED: usize = 600_000;
const MOST_SYMBOLS: usize = 20;

struct Request {
    extent: Extent,
    text: String,
    evidence: Vec<Evidence>,
    paths: Vec<String>,
    limit: usize,
}

/// From the first repository that has any commits there. That of the best evidence is tried first.
pub(crate) async fn change_list(
    corpus: Arc<Corpus>,
    extent: Extent,
    text: String,
    evidence: Vec<Evidence>,
    paths: Vec<String>,
    limit: usize,
) -> Result<ChangeList> {
    ensure!(paths.len() <= MOST_PATHS, "give up to {MOST_PATHS} paths");
    let request = Request { extent, text, evidence, paths, limit };
    let (mut list, wanted) = cancellable(move |cancellation| {
        let mut repositories: Vec<&OpenRepository> = corpus.repositories().iter().collect();
        repositories.sort_by_key(|opened| {
            request.evidence.first().is_none_or(|best| best.repository != opened.name())
        });
        let mut fallback = None;
        for opened in repositories {
            match request.list_in(opened, cancellation) {
                Ok(found) if found.0.principal.is_some() || found.0.total > 0 => return Ok(found),
                outcome if fallback.as_ref().is_none_or(Result::is_err) => fallback = Some(outcome),
                _ => {}
            }
        }
        fallback.unwrap_or_else(|| Err(anyhow!("there is no repository to read")))
    })
    .await?;
    if let Some(wanted) = wanted {
        list.discussions = wanted.read(&mut list.gaps).await;
    }
    Ok(list)
}

impl Request {
    fn list_in(
        &self,
        opened: &OpenRepository,
        cancellation: &CancellationToken,
    ) -> Result<(ChangeList, Option<Wanted>)> {
        let reader = opened.history.reader(BUDGET, cancellation).map_err(anyhow::Error::msg)?;
        let records = Records::new(opened, &self.evidence);
        let topic = Topic { text: &self.text, spans: &records.spans(), paths: &self.paths };
        let found = reader.changes(&self.extent, &topic, self.limit).map_err(|error| match error {
            Error::NoSuchRevision(name) => {
                anyhow!("{} has no tag, branch or commit `{name}`.", opened.name())
            }
            error => anyhow!(as_gap(error)),
        })?;
        let named = if let Extent::PullRequest(number) = self.extent { Some(number) } else { None };
        let wanted = Wanted::of(opened, &reader, found.principal.iter(), named);
        let mut list = ChangeList {
            description: found.description,
            principal: found.principal.map(|principal| records.change(principal)),
            total: found.total as u32,
            changes: found.commits.into_iter().map(|described| records.change(described)).collect(),
            discussions: Vec::new(),
            gaps: reader.gaps(),
        };
        match &mut list.principal {
            Some(principal) => {
                name_symbols(opened, &reader, std::slice::from_mut(principal), &[], MOST_FILES_PARSED)?
            }
            None => name_symbols(opened, &reader, &mut list.changes, &self.paths, FILES_OF_LISTED_COMMIT)?,
        }
        Ok((list, wanted))
    }
}

fn name_symbols(
    opened: &OpenRepository,
    reader: &Reader,
    changes: &mut [Change],
    paths: &[String],
    files_each: usize,
) -> Result<()> {
    let (mut files_left, mut bytes_left) = (MOST_FILES_PARSED, MOST_BYTES_PARSED);
    let mut read = Vec::new();
    for change in changes.iter_mut().filter(|change| change.group != "maintenance").take(MOST_FILES_PARSED) {
        // A commit whose files cannot be read is still listed.
        let files = reader
            .source_files_of(&change.commit.hash, paths, files_each.min(files_left))
            .unwrap_or_default();
        files_left = files_left.saturating_sub(files.len());
        bytes_left = bytes_left
            .saturating_sub(files.iter().flat_map(|it| [&it.old, &it.new]).flatten().map(Vec::len).sum());
        read.push((change, files));
        if files_left == 0 || bytes_left == 0 {
            break;
        }
    }
    with_chunker_stack(|| {
        let mut parser = Parser::new(opened)?;
        for (change, files) in read {
            let changed = files.iter().flat_map(|file| parser.versions(file).changed_symbols());
            for symbol in changed.filter(|symbol| symbol.definition.kind != "test") {
                let name = match symbol.how {
                    How::Added => format!("{} (new)", symbol.definition.symbol),
                    How::Removed => format!("{} (removed)", symbol.definition.symbol),
                    How::Signature | How::Modified => symbol.definition.symbol,
                };
                change.symbols.extend((!change.symbols.contains(&name)).then_some(name));
            }
            change.symbols.truncate(MOST_SYMBOLS);
        }
        Ok(())
    })?
}
