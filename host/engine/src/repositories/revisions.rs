//! Opens a repository as one of its commits has it. Nothing is checked out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use inquest_corpus::{Fault, history_fault};
use inquest_history::{Error, History};
use inquest_index::{Index, OtherFiles, RefreshOptions};
use tokio_util::sync::CancellationToken;

use super::handle::INDEX_WAIT;
use super::open::OpenRepository;
use crate::event::{Event, Events};
use crate::threads::cancellable;

/// What is stored for the commits that were asked about before these is deleted.
const MOST_KEPT: usize = 12;
const LONGEST_NAME: usize = 300;

/// `revision` is a tag, a branch, a hash, or a version such as `3.1`.
pub async fn at_revision(opened: OpenRepository, revision: String, events: Events) -> Result<OpenRepository> {
    if revision.len() > LONGEST_NAME {
        return Err(Fault::invalid(format!("give a revision of up to {LONGEST_NAME} bytes")).into());
    }
    cancellable(move |cancellation| {
        let reader = opened.history.reader(Duration::from_secs(60), cancellation).map_err(Fault::invalid)?;
        let commit =
            reader.resolve(&revision).and_then(|found| found.ok_or(Error::NoSuchRevision(revision.clone())));
        let commit = commit.map_err(history_fault)?;
        let mut then = snapshot_at(&opened, &commit, cancellation, &events)?;
        then.notes.push(format!(
            "this is about {} at {revision} ({commit:.10}), and not its work tree",
            then.name()
        ));
        Ok(then)
    })
    .await
}

/// Only the files that differ from `opened` are cut, and only the first time. It blocks.
pub(crate) fn snapshot_at(
    opened: &OpenRepository,
    commit: &str,
    cancellation: &CancellationToken,
    events: &Events,
) -> Result<OpenRepository> {
    let reader = opened.history.reader(INDEX_WAIT, cancellation).map_err(Fault::invalid)?;
    let tree = reader.tree_of(commit)?;
    let chunkers = opened.chunkers.read()?;
    let options = RefreshOptions {
        chunker: &|| chunkers.start().map_err(|error| error.to_string()),
        chunker_id: &chunkers.id,
        pack_ids: &chunkers.pack_ids,
        retry_failed_files: false,
        progress: &|done, total| events(Event::Indexing { repository: opened.name(), done, total }),
        is_cancelled: &|| cancellation.is_cancelled(),
        tracked: &|_| None,
        wait: INDEX_WAIT,
    };
    let index = Index::new(opened.root.clone(), opened.files().index_dir(), opened.chunkers.settings.secrets);
    let files = OtherFiles { paths: tree.paths().collect(), read: &|path| tree.read(path) };
    let snapshot = Arc::new(index.derive(
        &opened.snapshot,
        &files,
        &folder_of(opened, commit).join("index"),
        &options,
    )?);
    Ok(OpenRepository {
        vectors: opened.vectors.as_ref().and_then(|vectors| vectors.for_other(&snapshot).ok()).map(Arc::new),
        history: Arc::new(history_at(opened, commit)),
        notes: chunkers.notes(),
        snapshot,
        ..opened.clone()
    })
}

pub(crate) fn history_at(opened: &OpenRepository, commit: &str) -> History {
    opened.history.at(commit, &folder_of(opened, commit).join("history"))
}

/// Also marks the folder as used, and deletes those that have gone unused the longest.
fn folder_of(opened: &OpenRepository, commit: &str) -> PathBuf {
    let all = opened.files().revisions_dir();
    let folder = all.join(commit);
    // Whatever is then stored there reports it if the folder cannot be made.
    fs::create_dir_all(&folder).and_then(|()| fs::File::open(&folder)?.set_modified(SystemTime::now())).ok();
    delete_oldest(&all);
    folder
}

fn delete_oldest(all: &Path) {
    let entries = fs::read_dir(all).into_iter().flatten().flatten();
    let mut folders: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    folders.sort();
    for (_, folder) in folders.iter().rev().skip(MOST_KEPT) {
        fs::remove_dir_all(folder).ok();
    }
}
