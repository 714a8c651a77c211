//! Finds the commits behind some evidence, in each repository that it comes from.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inquest_history::Span;
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::types::{Commit, Evidence, Provenance};
use tokio_util::sync::CancellationToken;

use super::search::Corpus;
use crate::repositories::OpenRepository;
use crate::threads::cancellable;

/// For following lines back, in each repository.
const BUDGET: Duration = Duration::from_secs(3);

/// The commits that best explain `evidence`, or whose messages match `text`. Dropping the future stops git.
pub async fn provenance(
    corpus: Arc<Corpus>,
    text: String,
    evidence: Vec<Evidence>,
    limit: usize,
    secrets: Secrets,
) -> Result<Provenance> {
    cancellable(move |cancellation| {
        let mut all = Provenance::default();
        let has_several = corpus.repositories().len() > 1;
        for opened in corpus.repositories() {
            let Provenance { commits, gaps } = explain(opened, &text, &evidence, limit, cancellation);
            let prefix = if has_several { format!("{}: ", opened.name()) } else { String::new() };
            all.commits.extend(commits);
            all.gaps.extend(gaps.into_iter().map(|gap| format!("{prefix}{gap}")));
        }
        all.commits.sort_by(|a, b| b.score.total_cmp(&a.score));
        all.commits.truncate(limit);
        if secrets == Secrets::Hide {
            all.commits.iter_mut().for_each(|commit| commit.message = mask_secrets(&commit.message));
        }
        Ok(all)
    })
    .await
}

fn explain(
    opened: &OpenRepository,
    text: &str,
    evidence: &[Evidence],
    limit: usize,
    cancellation: &CancellationToken,
) -> Provenance {
    let own: Vec<&Evidence> =
        evidence.iter().filter(|evidence| evidence.repository == opened.name()).collect();
    let spans: Vec<Span> = own.iter().map(|evidence| span(evidence)).collect();
    let explained = opened.history.explain(text, &spans, limit, BUDGET, cancellation);
    let commits = explained.commits.into_iter().map(|commit| Commit {
        id: String::new(),
        repository: opened.name().to_owned(),
        hash: commit.hash,
        message: commit.message,
        author: commit.author,
        timestamp: commit.timestamp,
        files_changed: commit.files_changed,
        touches: commit.spans.iter().filter_map(|&place| Some(own.get(place)?.id.clone())).collect(),
        score: commit.score,
    });
    Provenance { commits: commits.collect(), gaps: explained.gaps }
}

fn span(evidence: &Evidence) -> Span {
    let Evidence { path, name, start_line, end_line, content, .. } = evidence.clone();
    Span { path, name, start_line, end_line, content: content.unwrap_or_default() }
}
