//! Brings a repository's text index up to date and pins a snapshot of it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use inquest_history::{History, Permalinks};
use inquest_index::{Chunker, RefreshOptions, Refreshed, Snapshot, Summary};
use inquest_pipeline::chunking::{Outline, SourceFile};
use inquest_store::Repository;

use crate::repositories::Target;
use crate::{Engine, Event, Events, blocking};

/// How long a question waits for another process's refresh before it uses the last snapshot.
const QUESTION_WAIT: Duration = Duration::from_secs(5);
const INDEX_WAIT: Duration = Duration::from_secs(3_600);
const COMMIT_INDEX_BUDGET: Duration = Duration::from_secs(120);

/// A repository, as one snapshot has it.
pub struct Opened {
    pub repository: Repository,
    /// How many files the refresh added, read again or took out.
    pub changed: usize,
    /// What the user should be told, such as that the snapshot is stale.
    pub notes: Vec<String>,
    pub(crate) data_dir: PathBuf,
    pub(crate) snapshot: Snapshot,
    pub(crate) history: History,
}

impl Opened {
    pub fn summary(&self) -> Summary {
        self.snapshot.summary()
    }

    /// `None` unless its remote is on a forge whose links are known.
    pub fn permalinks(&self) -> Option<Permalinks> {
        self.history.permalinks()
    }
}

struct Sandboxed(inquest_runtime::Chunker);

impl Chunker for Sandboxed {
    fn split(&mut self, file: &SourceFile) -> Result<Outline, String> {
        self.0.split(file)
    }
}

impl Engine {
    /// Indexes a repository's text and commits, after fetching it if it is a clone.
    pub async fn index(&self, spec: Option<&str>, name: Option<&str>, events: &Events) -> Result<Opened> {
        let mut target = self.identify(spec).await?;
        if let Some(name) = name {
            self.check_name(&target, name).await?;
        }
        let mut opened = self.refresh(&target, true, events).await?;
        self.register(&mut target, name).await?;
        opened.repository = target.repository;
        blocking(move || {
            // Questions say so themselves if there is no history, and finish what is left of it.
            opened.history.update(COMMIT_INDEX_BUDGET).ok();
            Ok(opened)
        })
        .await
    }

    /// Makes a repository ready for a question: a folder is brought up to date, and a URL is cloned once.
    pub(crate) async fn open_repository(&self, spec: Option<&str>, events: &Events) -> Result<Opened> {
        let mut target = self.identify(spec).await?;
        let mut opened = self.refresh(&target, false, events).await?;
        if !target.registered {
            self.register(&mut target, None).await?;
            opened.repository = target.repository;
        }
        Ok(opened)
    }

    /// The same, for a name from the register and nothing else.
    pub(crate) async fn open_registered(&self, name: &str, events: &Events) -> Result<Opened> {
        if self.0.store.repositories().await?.iter().all(|known| known.name != name) {
            return Err(
                crate::Fault::NotFound(format!("no repository is called `{name}`; index it first")).into()
            );
        }
        self.open_repository(Some(name), events).await
    }

    async fn refresh(&self, target: &Target, fetch: bool, events: &Events) -> Result<Opened> {
        let (engine, events, data_dir) = (self.clone(), events.clone(), self.data_dir(&target.repository));
        let (repository, remote, note) =
            (target.repository.clone(), target.remote.clone(), target.note.clone());
        blocking(move || {
            let root = if remote.is_some() {
                data_dir.join("checkout")
            } else {
                PathBuf::from(&repository.location)
            };
            if let Some(remote) = remote.filter(|_| fetch || !root.exists()) {
                remote.sync(&root, &|line| events(Event::Cloning(line)))?;
            }
            let options = RefreshOptions {
                chunker: &|| {
                    let chunker = engine.runtime().and_then(|runtime| Ok(runtime.chunker()?));
                    Ok(Box::new(Sandboxed(chunker.map_err(|error| error.to_string())?)))
                },
                chunker_id: inquest_runtime::chunker_id(),
                progress: &|done, total| {
                    events(Event::Indexing { repository: &repository.name, done, total })
                },
                wait: if fetch { INDEX_WAIT } else { QUESTION_WAIT },
            };
            let Refreshed { snapshot, changed, mut notes, .. } = inquest_index::refresh_with(
                &root,
                &data_dir.join("index"),
                &options,
                engine.settings().secrets,
            )?;
            notes.extend(note);
            let history = History::new(&root, &data_dir.join("history"));
            Ok(Opened { repository, changed, notes, data_dir, snapshot, history })
        })
        .await
    }
}
