//! What the repositories hold of a question, before any agent looks: how rare its words are, and which files
//! match. Confidence rests on this, and not on any search that an agent makes.

use anyhow::Result;
use inquest_pipeline::types::Keyword;
use inquest_pipeline::{RankedFile, Survey};
use inquest_search::Query;

use crate::corpus::{Corpus, Found};
use crate::unsearched::unsearched;

const SURVEYED_FILES: usize = 5;

pub(crate) fn survey(corpus: &Corpus, text: &str) -> Result<Survey> {
    let mut keywords: Vec<Keyword> = Vec::new();
    for opened in corpus.repositories() {
        for keyword in opened.snapshot().survey(text)? {
            match keywords.iter_mut().find(|known| known.text == keyword.text) {
                Some(known) => merge(known, keyword),
                None => keywords.push(keyword),
            }
        }
    }
    let ranked =
        |Found { repository, hit }| RankedFile { repository, path: hit.chunk.path, score: hit.score };
    Ok(Survey {
        unsearched: unsearched(corpus, &keywords),
        repository_ids: corpus.repositories().map(|opened| opened.id()).collect(),
        keywords,
        files: corpus.paths().count(),
        ranking: best_files(corpus, text, SURVEYED_FILES)?.into_iter().map(ranked).collect(),
    })
}

/// Adds what another repository holds of the same word.
fn merge(known: &mut Keyword, other: Keyword) {
    if known.files == 0 {
        known.term = other.term;
    }
    known.weight = known.weight.min(other.weight);
    known.files = known.files.saturating_add(other.files);
}

/// The files that match, and then the others from the top of the tree down.
pub(crate) fn outline(corpus: &Corpus, text: &str, limit: usize) -> Result<Vec<String>> {
    let mut paths: Vec<String> =
        best_files(corpus, text, limit)?.into_iter().map(|found| found.hit.chunk.path).collect();
    let mut others: Vec<&str> =
        corpus.paths().filter(|path| paths.iter().all(|known| known != path)).collect();
    others.sort_by_key(|path| (path.starts_with('.'), path.matches('/').count()));
    paths.extend(others.into_iter().take(limit.saturating_sub(paths.len())).map(str::to_owned));
    Ok(paths)
}

fn best_files(corpus: &Corpus, text: &str, limit: usize) -> Result<Vec<Found>> {
    corpus.search(Query { text: text.to_owned(), limit, per_file: Some(1), ..Query::default() })
}
