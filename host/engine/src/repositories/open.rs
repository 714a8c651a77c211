//! A repository as one snapshot has it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use inquest_commits::archive::SymbolsByFile;
use inquest_commits::{ChangedFile, Deadline, Reader, TicketLinks};
use inquest_corpus::{CommitFiles, Readable};
use inquest_history::{History, Permalinks};
use inquest_index::{Query, Secrets, Snapshot, Summary, with_chunker_stack};
use inquest_store::Repository;

use super::chunkers::ChunkerSource;
use super::files::Files;
use super::vectors::{Vectors, without_vectors};
use crate::past::Parser;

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
}

impl Readable for OpenRepository {
    fn name(&self) -> &str {
        &self.repository.name
    }

    fn id(&self) -> String {
        self.repository.id()
    }

    fn location(&self) -> &str {
        &self.repository.location
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn secrets(&self) -> Secrets {
        self.chunkers.settings.secrets
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn add_similar(&self, query: &mut Query) -> Result<(), String> {
        if let Some(vectors) = &self.vectors {
            query.similar = vectors.nearest(&query.text).map_err(|error| without_vectors(&error))?;
            query.vector_coverage = vectors.coverage;
        }
        Ok(())
    }

    fn has_history(&self) -> bool {
        self.root.ancestors().any(|folder| folder.join(".git").exists())
    }

    fn history(&self, deadline: Deadline) -> Result<Reader<'_>, String> {
        Ok(self.history.reader_until(deadline)?.commits)
    }

    fn ticket_links(&self) -> Option<TicketLinks> {
        Some(self.permalinks()?.tickets())
    }

    fn changed_symbols(&self, commits: &[CommitFiles]) -> Result<Vec<Option<SymbolsByFile>>> {
        with_chunker_stack(|| {
            let mut parser = Parser::new(&self.chunkers)?;
            let mut of_file = |file: &ChangedFile| (file.path.clone(), parser.versions(file).changed_names());
            Ok(commits.iter().map(|commit| Some(commit.files.iter().map(&mut of_file).collect())).collect())
        })?
    }
}
