//! Holds a request's snapshots, and searches them.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use inquest_index::{Chunk, Hit, Query, Snapshot};
use inquest_pipeline::types::Evidence;

use crate::fault::Fault;
use crate::lanes::Slot;
use crate::repositories::{OpenRepository, without_vectors};
use crate::review::Review;
use crate::threads::{blocking, locked};

pub struct Corpus {
    repositories: Vec<OpenRepository>,
    notes: Mutex<Vec<String>>,
    /// For a question that asks for the summary of a review.
    pub review: OnceLock<Review>,
    /// Every thread that works for the request holds its corpus. So the slot is given back when the last of
    /// them has ended, and not as soon as the caller leaves.
    _slot: Option<Slot>,
}

/// A hit, and the name of the repository that it is in.
pub struct Found {
    pub repository: String,
    pub hit: Hit,
}

impl Corpus {
    /// A repository that is given twice counts once.
    pub fn new(repositories: Vec<OpenRepository>, slot: Option<Slot>) -> Arc<Self> {
        let mut corpus =
            Self { repositories: Vec::new(), notes: Mutex::default(), review: OnceLock::new(), _slot: slot };
        for opened in repositories {
            if corpus.repositories.iter().all(|earlier| !earlier.repository.is(&opened.repository)) {
                opened.notes.iter().for_each(|note| corpus.note(note.clone()));
                corpus.repositories.push(opened);
            }
        }
        Arc::new(corpus)
    }

    pub fn repositories(&self) -> &[OpenRepository] {
        &self.repositories
    }

    pub fn repository(&self, name: &str) -> Result<&OpenRepository, Fault> {
        let found = self.repositories.iter().find(|opened| opened.name() == name);
        found.ok_or_else(|| Fault::invalid("that evidence is from another repository"))
    }

    /// The repository with this name, or all of them if it is empty.
    pub(crate) fn named_or_all(&self, name: &str) -> impl Iterator<Item = &OpenRepository> {
        self.repositories.iter().filter(move |opened| name.is_empty() || opened.name() == name)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.repositories.iter().flat_map(|opened| opened.snapshot.paths())
    }

    /// What the user should be told about these snapshots and the searches of them so far.
    pub fn notes(&self) -> Vec<String> {
        locked(&self.notes).clone()
    }

    fn note(&self, note: String) {
        let mut notes = locked(&self.notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Reading an index blocks, so async code does it through this.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Corpus) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let corpus = self.clone();
        blocking(move || work(&corpus)).await
    }

    /// The best hits of all the repositories together. It blocks.
    pub fn search(&self, mut query: Query) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for opened in &self.repositories {
            self.add_vectors(opened, &mut query);
            let hits = opened.snapshot.search(&query).map_err(|error| match error {
                inquest_index::Error::PathFilter { .. } => Fault::invalid(error.to_string()).into(),
                error => anyhow::Error::from(error),
            })?;
            found.extend(hits.into_iter().map(|hit| Found { repository: opened.name().to_owned(), hit }));
        }
        found.sort_by(|a, b| b.hit.score.total_cmp(&a.hit.score));
        found.truncate(query.limit);
        Ok(found)
    }

    /// The same hits, as agents see them.
    pub fn find_evidence(&self, query: Query) -> Result<Vec<Evidence>> {
        let as_evidence =
            |Found { repository, hit }| Ok(self.repository(&repository)?.evidence(hit.chunk, hit.score));
        self.search(query)?.into_iter().map(as_evidence).collect()
    }

    /// Vectors never block a search: trouble with them is only noted.
    fn add_vectors(&self, opened: &OpenRepository, query: &mut Query) {
        query.similar = Vec::new();
        query.vector_coverage = 0.0;
        let Some(vectors) = &opened.vectors else { return };
        match vectors.nearest(&query.text) {
            Ok(nearest) => {
                query.similar = nearest;
                query.vector_coverage = vectors.coverage;
            }
            Err(error) => self.note(without_vectors(&error)),
        }
    }

    /// Looks something up in each repository, taking their results in turn.
    pub(crate) fn look_up(
        &self,
        limit: usize,
        find: impl Fn(&Snapshot) -> Result<Vec<Chunk>, inquest_index::Error>,
    ) -> Result<Vec<Evidence>> {
        let mut found = Vec::new();
        for opened in &self.repositories {
            let chunks = find(&opened.snapshot)?.into_iter();
            found.extend(chunks.map(|chunk| opened.evidence(chunk, 0.0)).enumerate());
        }
        found.sort_by_key(|(rank, _)| *rank);
        Ok(found.into_iter().take(limit).map(|(_, evidence)| evidence).collect())
    }
}
