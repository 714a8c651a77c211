//! Finds the file that an agent means by a path, which several repositories may have.

use anyhow::{Result, ensure};
use inquest_pipeline::Span;
use inquest_pipeline::types::Evidence;
use inquest_search::Query;

use crate::corpus::Corpus;
use crate::repository::Readable;

/// The chunk that holds a line of a file.
///
/// Where several repositories have the path, it is read from the one that `NAME:PATH` names, or else from
/// `preferred`, or else from the one whose file best matches the question.
pub(crate) fn chunk_at(
    corpus: &Corpus,
    path: &str,
    line: u32,
    preferred: Option<&str>,
    question: &str,
) -> Result<Option<Evidence>> {
    // A names-only stage knows a long path only by its end.
    let whole = path.strip_prefix('…').and_then(|end| corpus.paths().find(|whole| whole.ends_with(end)));
    let path = whole.unwrap_or(path);
    let holders: Vec<&dyn Readable> =
        corpus.repositories().filter(|opened| opened.snapshot().has_file(path)).collect();
    let (opened, path) = match holders.as_slice() {
        [] => match qualified(corpus, path) {
            Some(found) => found,
            None => return Ok(None),
        },
        [only] => (*only, path),
        [first, ..] => match holders.iter().find(|opened| Some(opened.name()) == preferred) {
            Some(opened) => (*opened, path),
            None => (best_match(corpus, path, question).unwrap_or(*first), path),
        },
    };
    Ok(opened.snapshot().read(path, line)?.map(|chunk| opened.evidence(chunk, 0.0)))
}

/// Evidence of just these lines, for each span whose file has them. Each is `cut` before the next is read.
pub(crate) fn spans(
    corpus: &Corpus,
    spans: &[Span],
    cut: impl Fn(Evidence) -> Evidence,
) -> Result<Vec<Option<Evidence>>> {
    const MOST_SPANS: usize = 300;
    const MOST_LINES: u32 = 400;
    ensure!(spans.len() <= MOST_SPANS, "give up to {MOST_SPANS} spans at a time");
    let mut found = Vec::new();
    for Span { repository, path, start_line, end_line } in spans {
        let Some(opened) = corpus.named_or_all(repository).find(|opened| opened.snapshot().has_file(path))
        else {
            found.push(None);
            continue;
        };
        let end_line = start_line.saturating_add(MOST_LINES - 1).min(*end_line);
        found.push(
            opened
                .snapshot()
                .span(path, *start_line, end_line)?
                .map(|chunk| cut(opened.evidence(chunk, 0.0))),
        );
    }
    Ok(found)
}

/// Splits `NAME:PATH`.
fn qualified<'a>(corpus: &'a Corpus, path: &'a str) -> Option<(&'a dyn Readable, &'a str)> {
    corpus
        .repositories()
        .find_map(|opened| Some((opened, path.strip_prefix(opened.name())?.strip_prefix(':')?)))
}

fn best_match<'a>(corpus: &'a Corpus, path: &str, question: &str) -> Option<&'a dyn Readable> {
    // As a filter, the path also keeps files of the same name in other folders.
    const MOST_NAMESAKES: usize = 100;
    let query = Query {
        text: question.to_owned(),
        limit: MOST_NAMESAKES,
        paths: vec![path.to_owned()],
        per_file: Some(1),
        ..Query::default()
    };
    let best = corpus.search(query).ok()?.into_iter().find(|found| found.hit.chunk.path == path)?;
    corpus.repository(&best.repository).ok()
}
