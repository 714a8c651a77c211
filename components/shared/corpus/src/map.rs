//! Asks the maps of a request's repositories.

use anyhow::{Context, Result, anyhow, ensure};
use inquest_map::{Answer, Definition, Edge, Map, Query};
use inquest_pipeline::map::{self as records, Listing, Part, Request};

use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::repository::Readable;

const MOST_REQUESTS: usize = 40;
const MOST_CANDIDATES: usize = 20;

/// A map for each repository. Each keeps what it has read, so several queries cost less together.
pub struct Maps<'a>(Vec<(&'a dyn Readable, Map<'a>)>);

/// One page of an answer.
pub struct MapPage<'a> {
    pub repository: &'a dyn Readable,
    pub answer: Answer,
    /// How many entries the whole list has, of each sort. Definitions count as resolved.
    pub resolved: usize,
    pub possible: usize,
}

impl<'a> Maps<'a> {
    pub const LONGEST_PAGE: usize = 1_000;

    pub fn new(corpus: &'a Corpus) -> Self {
        Self(corpus.repositories().map(|opened| (opened, Map::new(opened.snapshot()))).collect())
    }

    /// From the first repository that has the target, if any does.
    pub fn page(&self, request: &Request) -> Result<Option<MapPage<'a>>> {
        let query = Query::named(&request.query).map_err(Fault::invalid)?;
        if (query == Query::Path) != request.destination.is_some() {
            return Err(Fault::invalid(
                "`path` takes a target and a destination, and the rest a target alone",
            )
            .into());
        }
        let named = self
            .0
            .iter()
            .filter(|(opened, _)| request.repository.is_empty() || opened.name() == request.repository);
        for (repository, map) in named {
            let destination = request
                .destination
                .as_deref()
                .map(|name| map.find(name))
                .transpose()
                .map_err(|error| anyhow!(error))?;
            let destination = match destination.as_ref().map(|found| found.all.first()) {
                Some(None) => continue,
                found => found.flatten(),
            };
            let target = &repository.relative_path(&request.target);
            if let Some(answer) = map.answer(query, target, destination).map_err(|error| anyhow!(error))? {
                let limit = Self::LONGEST_PAGE.min(request.limit as usize);
                return Ok(Some(MapPage::cut(*repository, answer, request.offset as usize, limit)));
            }
        }
        Ok(None)
    }
}

impl<'a> MapPage<'a> {
    /// The possible edges are counted on from the resolved ones.
    fn cut(repository: &'a dyn Readable, mut answer: Answer, offset: usize, limit: usize) -> Self {
        fn keep<T>(list: &mut Vec<T>, offset: usize, limit: usize) {
            *list = std::mem::take(list).into_iter().skip(offset).take(limit).collect();
        }
        let resolved = answer.edges.resolved.len() + answer.definitions.len();
        let possible = answer.edges.possible.len();
        keep(&mut answer.definitions, offset, limit);
        keep(&mut answer.edges.resolved, offset, limit);
        keep(
            &mut answer.edges.possible,
            offset.saturating_sub(resolved),
            limit - answer.edges.resolved.len(),
        );
        Self { repository, answer, resolved, possible }
    }

    fn into_listing(self) -> Listing {
        let Answer { target, others, is_ambiguous, edges, definitions } = self.answer;
        let resolved = edges.resolved.into_iter().map(|it| edge(it, true));
        Listing {
            repository: self.repository.name().to_owned(),
            target: target.map(definition),
            others: others.into_iter().take(MOST_CANDIDATES).map(definition).collect(),
            is_ambiguous,
            edges: resolved.chain(edges.possible.into_iter().map(|it| edge(it, false))).collect(),
            definitions: definitions.into_iter().map(definition).collect(),
            resolved: self.resolved as u32,
            possible: self.possible as u32,
            is_cut_short: edges.is_cut_short,
        }
    }
}

/// The answers to an agent's requests.
pub(crate) fn listings(corpus: &Corpus, requests: &[Request]) -> Result<Vec<Option<Listing>>> {
    ensure!(requests.len() <= MOST_REQUESTS, "give up to {MOST_REQUESTS} requests at a time");
    let maps = Maps::new(corpus);
    requests.iter().map(|request| Ok(maps.page(request)?.map(MapPage::into_listing))).collect()
}

pub(crate) fn parts(corpus: &Corpus, repository: &str, folder: &str, with_uses: bool) -> Result<Vec<Part>> {
    let opened =
        corpus.named_or_all(repository).next().context("the question has no repository of that name")?;
    Ok(opened.snapshot().parts(folder, with_uses)?)
}

fn definition(Definition { symbol, kind, file_path, line, end_line }: Definition) -> records::Definition {
    records::Definition { symbol, kind, path: file_path, line, end_line }
}

fn edge(
    Edge { file_path, line, role, from, to, through, distance }: Edge,
    is_resolved: bool,
) -> records::Edge {
    let holder = from.map(definition);
    records::Edge { path: file_path, line, role, holder, to: definition(to), through, distance, is_resolved }
}
