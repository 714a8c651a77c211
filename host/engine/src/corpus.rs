//! The repositories of one question, searched as one.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use inquest_index::{Chunk, Hit, Query, Snapshot};
use inquest_pipeline::types::{Evidence, Keyword};
use inquest_pipeline::{RankedFile, Survey};

use crate::vectors::Vectors;
use crate::{Engine, Events, Fault, Opened, blocking};

/// Room for a pasted stack trace or a long issue.
const LONGEST_QUESTION: usize = 20_000;
const SURVEYED_FILES: usize = 5;

pub(crate) type Member = Arc<(Opened, Option<Vectors>)>;

/// Pins a snapshot of each of its repositories for as long as it lives.
pub struct Corpus {
    pub(crate) members: Vec<Member>,
    notes: Mutex<Vec<String>>,
}

/// A hit, and the repository that it is in.
pub struct Found {
    pub repository: String,
    pub hit: Hit,
}

impl Engine {
    /// Opens the repositories that `specs` name, or the current one if there are none.
    pub async fn corpus(&self, specs: &[String], events: &Events) -> Result<Arc<Corpus>> {
        let mut members = Vec::new();
        for spec in specs.iter().map(|spec| Some(spec.as_str())).chain(specs.is_empty().then_some(None)) {
            members.push(self.member(self.open_repository(spec, events).await?).await?);
        }
        Ok(Corpus::of(members))
    }

    pub(crate) async fn member(&self, mut opened: Opened) -> Result<Member> {
        let engine = self.clone();
        blocking(move || {
            let vectors = engine.vectors_of(&opened).unwrap_or_else(|error| {
                opened.notes.push(without_vectors(&error));
                None
            });
            Ok(Arc::new((opened, vectors)))
        })
        .await
    }
}

impl Corpus {
    pub(crate) fn of(members: Vec<Member>) -> Arc<Self> {
        let mut corpus = Self { members: Vec::new(), notes: Mutex::default() };
        for member in members {
            if corpus.repositories().all(|earlier| earlier.repository != member.0.repository) {
                member.0.notes.iter().for_each(|note| corpus.note(note.clone()));
                corpus.members.push(member);
            }
        }
        Arc::new(corpus)
    }

    /// Refuses a question or a query that cannot be answered, before any work is done for it.
    pub fn check_question(text: &str) -> Result<()> {
        ensure!(
            !text.trim().is_empty(),
            "the question is empty; say what you want to know, such as \"how are errors retried?\""
        );
        let length = text.chars().count();
        ensure!(
            length <= LONGEST_QUESTION,
            "the question has {length} characters; shorten it to {LONGEST_QUESTION} or fewer"
        );
        Ok(())
    }

    pub fn repositories(&self) -> impl Iterator<Item = &Opened> {
        self.members.iter().map(|member| &member.0)
    }

    /// What the user should be told about these snapshots and the searches of them so far.
    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn note(&self, note: String) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Vectors never block a question: trouble with them is only noted.
    fn unless_failed<T: Default>(&self, result: Result<T>) -> T {
        result.inspect_err(|error| self.note(without_vectors(error))).unwrap_or_default()
    }

    pub async fn search(self: &Arc<Self>, query: Query) -> Result<Vec<Found>> {
        let corpus = self.clone();
        blocking(move || corpus.search_now(query)).await
    }

    pub(crate) fn search_now(&self, mut query: Query) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for (opened, vectors) in self.members.iter().map(Arc::as_ref) {
            let nearest =
                vectors.as_ref().map(|vectors| Ok((vectors.nearest(&query.text)?, vectors.coverage)));
            (query.similar, query.vector_coverage) =
                nearest.map(|nearest| self.unless_failed(nearest)).unwrap_or_default();
            let hits = opened.snapshot.search(&query).map_err(|error| match error {
                inquest_index::Error::PathFilter { .. } => Fault::Invalid(error.to_string()).into(),
                error => anyhow::Error::from(error),
            })?;
            found.extend(
                hits.into_iter().map(|hit| Found { repository: opened.repository.name.clone(), hit }),
            );
        }
        found.sort_by(|a, b| b.hit.score.total_cmp(&a.hit.score));
        found.truncate(query.limit);
        Ok(found)
    }

    /// Looks something up in each repository, taking their results in turn.
    pub(crate) fn look_up(
        &self,
        limit: usize,
        find: impl Fn(&Snapshot) -> Result<Vec<Chunk>, inquest_index::Error>,
    ) -> Result<Vec<Evidence>> {
        let mut found = Vec::new();
        for opened in self.repositories() {
            let chunks = find(&opened.snapshot)?.into_iter();
            found.extend(chunks.map(|chunk| evidence(&opened.repository.name, chunk, 0.0)).enumerate());
        }
        found.sort_by_key(|(rank, _)| *rank);
        Ok(found.into_iter().take(limit).map(|(_, evidence)| evidence).collect())
    }

    pub(crate) fn survey(&self, text: &str) -> Result<Survey> {
        let mut keywords: Vec<Keyword> = Vec::new();
        for opened in self.repositories() {
            for keyword in opened.snapshot.survey(text)? {
                match keywords.iter_mut().find(|known| known.text == keyword.text) {
                    Some(known) => {
                        if known.files == 0 {
                            known.term = keyword.term;
                        }
                        known.weight = known.weight.min(keyword.weight);
                        known.files = known.files.saturating_add(keyword.files);
                    }
                    None => keywords.push(keyword),
                }
            }
        }
        let ranked =
            |Found { repository, hit }| RankedFile { repository, path: hit.chunk.path, score: hit.score };
        Ok(Survey {
            keywords,
            files: self.paths().count(),
            ranking: self.best_files(text, SURVEYED_FILES)?.into_iter().map(ranked).collect(),
        })
    }

    fn best_files(&self, text: &str, limit: usize) -> Result<Vec<Found>> {
        self.search_now(Query { text: text.to_owned(), limit, per_file: Some(1), ..Query::default() })
    }

    /// The files that match, and then the others from the top of the tree down.
    pub(crate) fn outline(&self, text: &str, limit: usize) -> Result<Vec<String>> {
        let mut paths: Vec<String> =
            self.best_files(text, limit)?.into_iter().map(|found| found.hit.chunk.path).collect();
        let mut others: Vec<&str> =
            self.paths().filter(|path| paths.iter().all(|known| known != path)).collect();
        others.sort_by_key(|path| (path.starts_with('.'), path.matches('/').count()));
        paths.extend(others.into_iter().take(limit.saturating_sub(paths.len())).map(str::to_owned));
        Ok(paths)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.repositories().flat_map(|opened| opened.snapshot.paths())
    }

    /// Those of an answer's identifiers and paths that are nowhere in the repositories.
    pub(crate) fn unknown(&self, names: Vec<String>) -> Result<Vec<String>> {
        let unknown = |name: String| self.holds(&name).map(|holds| (!holds).then_some(name)).transpose();
        names.into_iter().filter_map(unknown).collect()
    }

    fn holds(&self, name: &str) -> Result<bool> {
        let name = name.trim_start_matches("./");
        if self
            .paths()
            .any(|path| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')))
        {
            return Ok(true);
        }
        // `policy.py` names a file. `request.json` may not, where the code has something called `json`.
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        if let Some(ending) =
            ending.filter(|ending| self.paths().any(|path| path.ends_with(&format!(".{ending}"))))
            && self.look_up(1, |snapshot| snapshot.definitions(ending, 1))?.is_empty()
            && self.look_up(1, |snapshot| snapshot.references(ending, 1))?.is_empty()
        {
            return Ok(false);
        }
        if name.contains('/') {
            return Ok(false);
        }
        for part in name.split(['.', ':']).filter(|part| !part.is_empty()) {
            let mut answers = self.repositories().map(|opened| opened.snapshot.mentions(part));
            if !answers.try_fold(false, |any, answer| answer.map(|holds| any || holds))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn without_vectors(error: &anyhow::Error) -> String {
    format!("vectors were not used: {error:#}")
}

/// A chunk as agents see it. The ledger gives it its id.
pub(crate) fn evidence(repository: &str, chunk: Chunk, score: f64) -> Evidence {
    let Chunk { path, language, purpose, name, kind, start_line, end_line, content, .. } = chunk;
    let (id, repository, purpose) = (String::new(), repository.to_owned(), purpose.as_str().to_owned());
    Evidence {
        id,
        repository,
        path,
        language,
        purpose,
        name,
        kind,
        start_line,
        end_line,
        score,
        content: Some(content),
    }
}
