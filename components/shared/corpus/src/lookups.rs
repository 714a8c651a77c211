//! Answers what agents look up through their capabilities.

use std::sync::Arc;

use anyhow::{Result, bail};
use inquest_commits::Clock;
use inquest_pipeline::capability::Lookup;
use inquest_pipeline::types::{Evidence, Query};
use inquest_pipeline::{Broker, Pattern};
use serde_json::{Value, json};

use crate::corpus::Corpus;
use crate::excerpt::Excerpts;
use crate::fault::Fault;
use crate::grep::grep;
use crate::history::{authorship, change_list, patch, provenance, story};
use crate::map::{listings, parts};
use crate::names::unknown_names;
use crate::read::{chunk_at, spans};
use crate::survey::outline;

/// An agent's search text is cut to this many bytes.
const LONGEST_SEARCH: usize = 100_000;

/// `question` is what the question is searched by. A lookup may come over the network, so its limits are
/// applied here. A host answers those about the work tree and the code graph itself.
pub fn answer_lookup(
    corpus: &Corpus,
    lookup: Lookup,
    question: &str,
    clock: &Arc<dyn Clock>,
) -> Result<Value> {
    let excerpts = Excerpts::about(question);
    let cut = |evidence| excerpts.of_evidence(evidence);
    let cut_all = |found: Vec<Evidence>| Vec::from_iter(found.into_iter().map(cut));
    Ok(match lookup {
        Lookup::Find(query) => json!(cut_all(corpus.find_evidence(index_query(query))?)),
        Lookup::Definitions { symbol, limit } => {
            let limit = bounded(limit);
            json!(cut_all(corpus.look_up(limit, |snapshot| snapshot.definitions(&symbol, limit))?))
        }
        Lookup::References { symbol, limit } => {
            let limit = bounded(limit);
            json!(cut_all(corpus.look_up(limit, |snapshot| snapshot.references(&symbol, limit))?))
        }
        Lookup::Read { path, line, repository } => {
            json!(chunk_at(corpus, &path, line, repository.as_deref(), question)?.map(cut))
        }
        Lookup::Outline { limit } => json!(outline(corpus, question, bounded(limit))?),
        Lookup::Lines(wanted) => json!(spans(corpus, &wanted, cut)?),
        Lookup::Grep(pattern) => {
            let limit = Broker::capped_limit(pattern.limit) as u32;
            let mut matches = grep(corpus, &Pattern { limit, ..pattern }, clock)?;
            matches.lines = cut_all(matches.lines);
            json!(matches)
        }
        Lookup::Map(requests) => json!(listings(corpus, &requests)?),
        Lookup::Parts { repository, folder, with_uses } => {
            json!(parts(corpus, &repository, &folder, with_uses)?)
        }
        Lookup::Explain { text, evidence, limit } => {
            json!(provenance(corpus, &text, &evidence, bounded(limit), clock))
        }
        Lookup::Trace { text, evidence, event, limit } => {
            json!(story(corpus, &text, &evidence, event, bounded(limit), clock).0)
        }
        Lookup::Changes { extent, text, evidence, paths, limit } => {
            json!(change_list(corpus, extent, text, evidence, paths, bounded(limit), clock)?.0)
        }
        Lookup::People { evidence, paths, limit } => {
            json!(authorship(corpus, &evidence, &paths, bounded(limit), clock)?)
        }
        Lookup::Diff { revisions, paths, limit } => {
            json!(patch(corpus, &revisions, &paths, bounded(limit), clock)?)
        }
        Lookup::UnknownNames(names) => json!(unknown_names(corpus, names)?),
        Lookup::Review => bail!("A bundle has no work tree, so it cannot review a change."),
        Lookup::Walk(_) | Lookup::GraphCall { .. } => bail!("a bundle has no code graph"),
        Lookup::GraphGuide => json!(""),
        Lookup::GraphTools { .. } => json!([]),
        Lookup::GraphCallChanges { .. } => json!(false),
    })
}

pub fn bounded(limit: usize) -> usize {
    Broker::capped_limit(limit.try_into().unwrap_or(u32::MAX))
}

fn index_query(Query { mut text, limit, paths, languages, per_file }: Query) -> inquest_search::Query {
    text.truncate(text.floor_char_boundary(LONGEST_SEARCH));
    inquest_search::Query {
        text,
        limit: Broker::capped_limit(limit),
        paths,
        languages,
        per_file: per_file.map(|most| most as usize),
        ..Default::default()
    }
}

/// Takes the text of a lookup's evidence from the snapshots, so that a caller can only point at what is indexed.
pub fn with_content(corpus: &Corpus, mut lookup: Lookup) -> Result<Lookup> {
    let most = Broker::capped_limit(u32::MAX);
    let all = lookup.evidence_mut();
    if all.len() > most {
        return Err(Fault::invalid(format!("give up to {most} pieces of evidence")).into());
    }
    for evidence in all {
        let opened = corpus.repository(&evidence.repository)?;
        let lines = opened.lines(&evidence.path, evidence.start_line, evidence.end_line)?;
        evidence.end_line = lines.end_line;
        evidence.content = Some(lines.content);
    }
    Ok(lookup)
}
