//! Holds a request's snapshots, and searches them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use inquest_pipeline::types::Evidence;
use inquest_search::{Chunk, Hit, Query, Snapshot};

use crate::fault::Fault;
use crate::repository::Readable;

pub struct Corpus {
    repositories: Vec<Arc<dyn Readable>>,
    notes: Mutex<Vec<String>>,
}

/// A hit, and the name of the repository that it is in.
pub struct Found {
    pub repository: String,
    pub hit: Hit,
}

impl Corpus {
    /// There must be at least one, and none twice.
    pub fn new(repositories: Vec<Arc<dyn Readable>>) -> Self {
        let corpus = Self { repositories, notes: Mutex::default() };
        corpus.repositories().flat_map(Readable::notes).for_each(|note| corpus.note(note.clone()));
        corpus
    }

    pub fn repositories(&self) -> impl ExactSizeIterator<Item = &dyn Readable> {
        self.repositories.iter().map(|opened| &**opened as &dyn Readable)
    }

    pub fn first(&self) -> &dyn Readable {
        &*self.repositories[0]
    }

    /// For a request that cannot be about several.
    pub fn only(&self) -> Result<&dyn Readable, Fault> {
        match self.repositories.len() {
            1 => Ok(self.first()),
            _ => Err(Fault::invalid("this is about one repository at a time; name just one")),
        }
    }

    pub fn repository(&self, name: &str) -> Result<&dyn Readable, Fault> {
        let found = self.repositories().find(|opened| opened.name() == name);
        found.ok_or_else(|| Fault::invalid("that evidence is from another repository"))
    }

    /// The repository with this name, or all of them if it is empty.
    pub(crate) fn named_or_all(&self, name: &str) -> impl Iterator<Item = &dyn Readable> {
        self.repositories().filter(move |opened| name.is_empty() || opened.name() == name)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.repositories.iter().flat_map(|opened| opened.snapshot().paths())
    }

    /// What the user should be told about these snapshots and the searches of them so far.
    pub fn notes(&self) -> Vec<String> {
        self.locked_notes().clone()
    }

    fn note(&self, note: String) {
        let mut notes = self.locked_notes();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    fn locked_notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The best hits of all the repositories together.
    pub fn search(&self, mut query: Query) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for opened in self.repositories() {
            self.add_vectors(opened, &mut query);
            let hits = opened.snapshot().search(&query).map_err(|error| match error {
                inquest_search::Error::PathFilter { .. } => Fault::invalid(error.to_string()).into(),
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
    fn add_vectors(&self, opened: &dyn Readable, query: &mut Query) {
        query.similar = Vec::new();
        query.vector_coverage = 0.0;
        if let Err(note) = opened.add_similar(query) {
            self.note(note);
        }
    }

    /// Looks something up in each repository, taking their results in turn.
    pub fn look_up(
        &self,
        limit: usize,
        find: impl Fn(&Snapshot) -> Result<Vec<Chunk>, inquest_search::Error>,
    ) -> Result<Vec<Evidence>> {
        let mut found = Vec::new();
        for opened in self.repositories() {
            let chunks = find(opened.snapshot())?.into_iter();
            found.extend(chunks.map(|chunk| opened.evidence(chunk, 0.0)).enumerate());
        }
        found.sort_by_key(|(rank, _)| *rank);
        Ok(found.into_iter().take(limit).map(|(_, evidence)| evidence).collect())
    }
}
