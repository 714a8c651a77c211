//! Asks the map what a name refers to: its callers, its uses, its implementers and so on.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;
pub use inquest_map::{Definition, Edge, Query};
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::map::{MapPage, Maps};
use crate::origin::Origin;
use crate::repository::Readable;

const PAGE: usize = 100;
const LONGEST_TARGET: usize = 1_000;
const LONGEST_LINE: usize = 300;

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AskMap {
    #[serde(flatten)]
    pub scope: Scope,
    pub query: Query,
    /// Such as `total`, `Cart.total`, `shop/carts.py:total` or `shop/carts.py:12`.
    pub target: String,
    /// Where a `path` ends.
    pub destination: Option<String>,
    /// From 1 to 1,000; 100 if left out.
    pub limit: Option<usize>,
    /// How many entries to pass over.
    pub offset: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapReply {
    pub repo_name: String,
    pub query: Query,
    /// The count in a sentence.
    pub summary: String,
    /// What the target was taken to mean.
    pub target: Option<Definition>,
    /// If true, the reply has only `candidates`. Ask again with one of them.
    pub is_ambiguous: bool,
    /// What else the target could mean.
    pub candidates: Vec<Definition>,
    pub resolved: Vec<Site>,
    /// The name fits, and nothing rules them out. They follow the resolved ones in the pages.
    pub possible: Vec<Site>,
    /// For an outline.
    pub definitions: Vec<Definition>,
    /// Of the whole list. Definitions count as resolved.
    pub total_resolved: usize,
    pub total_possible: usize,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<usize>,
    /// Whether a search of several steps stopped at its limit, so that there may be more.
    pub is_cut_short: bool,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Site {
    #[serde(flatten)]
    pub edge: Edge,
    /// The line, trimmed.
    pub text: String,
}

impl Request for AskMap {
    type Reply = MapReply;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, _: Origin) -> Result<(), Fault> {
        let is_unfit = |name: &String| name.trim().is_empty() || name.len() > LONGEST_TARGET;
        if [&self.target].into_iter().chain(&self.destination).any(is_unfit) {
            return Err(Fault::invalid(
                "give a name such as `Cart.total`, or a place such as `shop/carts.py:12`",
            ));
        }
        if self.limit.is_some_and(|limit| !(1..=Maps::LONGEST_PAGE).contains(&limit)) {
            return Err(Fault::invalid(format!("give a limit from 1 to {}", Maps::LONGEST_PAGE)));
        }
        Ok(())
    }

    fn answer(self, corpus: &Corpus, _: Origin, _: &Arc<dyn Clock>) -> Result<MapReply> {
        let request = inquest_pipeline::map::Request {
            query: self.query.name().to_owned(),
            target: self.target.clone(),
            destination: self.destination.clone(),
            repository: String::new(),
            offset: self.offset.unwrap_or(0),
            limit: self.limit.unwrap_or(PAGE) as u32,
        };
        let Some(mut page) = Maps::new(corpus).page(&request)? else {
            let names =
                self.destination.iter().fold(self.target.clone(), |from, to| format!("{from}` or `{to}"));
            let advice = "check its spelling, or search for it";
            return Err(Fault::not_found(format!("the map has no definition of `{names}`; {advice}")).into());
        };
        if page.answer.is_ambiguous {
            let candidates = page.answer.target.into_iter().chain(page.answer.others).collect();
            let answer = inquest_map::Answer { others: candidates, is_ambiguous: true, ..Default::default() };
            page = MapPage { answer, resolved: 0, possible: 0, repository: page.repository };
        }
        let summary = self.summary(&page);
        let MapPage { repository, answer, resolved, possible } = page;
        let shown = answer.edges.resolved.len() + answer.edges.possible.len() + answer.definitions.len();
        Ok(MapReply {
            repo_name: repository.name().to_owned(),
            query: self.query,
            summary,
            target: answer.target,
            is_ambiguous: answer.is_ambiguous,
            candidates: answer.others,
            resolved: sites(repository, answer.edges.resolved)?,
            possible: sites(repository, answer.edges.possible)?,
            definitions: answer.definitions,
            total_resolved: resolved,
            total_possible: possible,
            next_offset: Some(request.offset as usize + shown).filter(|next| *next < resolved + possible),
            is_cut_short: answer.edges.is_cut_short,
            warnings: corpus.notes(),
        })
    }
}

impl AskMap {
    fn summary(&self, MapPage { answer, resolved, possible, .. }: &MapPage) -> String {
        let name = answer.target.as_ref().map_or(&self.target, |target| &target.symbol);
        if answer.is_ambiguous {
            let count = answer.others.len();
            return format!("`{name}` could mean {count} definitions. Ask again with FILE:LINE of one.");
        }
        let (noun, relation) = match self.query {
            Query::Find => return format!("`{name}` is defined here."),
            Query::Callers => ("call", "of"),
            Query::Callees => ("call", "made by"),
            Query::Uses => ("use", "of"),
            Query::Implementers => ("implementer", "of"),
            Query::Tests => ("test", "reaching"),
            Query::Impact => ("line", "depending on"),
            Query::Outline => ("definition", "in"),
            Query::Path => ("step", "on the way from"),
        };
        let count = match (resolved, possible) {
            (0, 0) => format!("No {noun}"),
            (0, _) => format!("No resolved {noun}"),
            (1, _) => format!("1 {noun}"),
            _ => format!("{resolved} {noun}s"),
        };
        let possible = if *possible > 0 { format!(", and {possible} possible") } else { String::new() };
        let limit = if answer.edges.is_cut_short {
            " The search stopped at its limit, so there may be more."
        } else {
            ""
        };
        format!("{count} {relation} `{name}`{possible}.{limit}")
    }
}

impl Site {
    /// What a list names it by: where it leads for a query that looks forward, and otherwise what holds it.
    pub fn name(&self, query: Query) -> String {
        let Edge { from, to, through, .. } = &self.edge;
        let holder = from.as_ref().map_or("", |holder| &holder.symbol);
        let name = match query {
            Query::Callees => to.symbol.clone(),
            Query::Path | Query::Impact | Query::Outline if holder.is_empty() => to.symbol.clone(),
            Query::Path | Query::Impact => format!("{holder} → {}", to.symbol),
            Query::Outline => format!("{} → {holder}", to.symbol),
            _ => holder.to_owned(),
        };
        through.iter().fold(name, |name, through| format!("{name} (through {through})"))
    }
}

fn sites(repository: &dyn Readable, edges: Vec<Edge>) -> Result<Vec<Site>> {
    let site = |edge: Edge| {
        let line = repository.line(&edge.file_path, edge.line, &edge.to.symbol)?.unwrap_or_default();
        Ok(Site { edge, text: line.trim().chars().take(LONGEST_LINE).collect() })
    };
    edges.into_iter().map(site).collect()
}
