//! Finds the commits behind some evidence, in each repository that it comes from.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inquest_history::as_gap;
use inquest_pipeline::history::{Event, LineVersion, Story};
use inquest_pipeline::types::{Evidence, Provenance};
use tokio_util::sync::CancellationToken;

use super::discussions::Wanted;
use crate::corpus::search::Corpus;
use crate::past::{BUDGET, Records};
use crate::repositories::OpenRepository;
use crate::threads::cancellable;

/// For commits that only add to an answer, in each repository.
const SHORT_BUDGET: Duration = Duration::from_secs(3);

/// The commits that best explain `evidence`, or whose messages match `text`.
pub async fn provenance(
    corpus: Arc<Corpus>,
    text: String,
    evidence: Vec<Evidence>,
    limit: usize,
) -> Result<Provenance> {
    cancellable(move |cancellation| {
        let mut all = Provenance::default();
        for opened in corpus.repositories() {
            let records = Records::new(opened, &evidence);
            let explained =
                opened.history.explain(&text, &records.spans(), limit, SHORT_BUDGET, cancellation);
            all.commits.extend(explained.commits.into_iter().map(|commit| records.commit(commit)));
            all.gaps.extend(attributed(&corpus, opened, explained.gaps));
        }
        all.commits.sort_by(|a, b| b.score.total_cmp(&a.score));
        all.commits.truncate(limit);
        Ok(all)
    })
    .await
}

/// With several repositories, a gap says whose it is.
fn attributed(corpus: &Corpus, opened: &OpenRepository, gaps: Vec<String>) -> impl Iterator<Item = String> {
    let prefix = if corpus.repositories().len() > 1 { format!("{}: ", opened.name()) } else { String::new() };
    gaps.into_iter().map(move |gap| format!("{prefix}{gap}"))
}

/// That of the repository whose first commit is the likeliest.
pub(crate) async fn story(
    corpus: Arc<Corpus>,
    text: String,
    evidence: Vec<Evidence>,
    event: Event,
    limit: usize,
) -> Result<Story> {
    let (mut story, wanted) = cancellable(move |cancellation| {
        let chance = |story: &Story| story.changes.first().map_or(-1.0, |change| change.commit.score);
        let mut best = (Story::default(), None);
        let mut gaps = Vec::new();
        for opened in corpus.repositories() {
            let told = story_in(opened, &text, &evidence, event, limit, cancellation);
            let (mut story, wanted) =
                told.unwrap_or_else(|gap| (Story { gaps: vec![gap], ..Story::default() }, None));
            gaps.extend(attributed(&corpus, opened, std::mem::take(&mut story.gaps)));
            if chance(&story) > chance(&best.0) {
                best = (story, wanted);
            }
        }
        best.0.gaps = gaps;
        Ok(best)
    })
    .await?;
    if let Some(wanted) = wanted {
        story.discussions = wanted.read(&mut story.gaps).await;
    }
    Ok(story)
}

fn story_in(
    opened: &OpenRepository,
    text: &str,
    evidence: &[Evidence],
    event: Event,
    limit: usize,
    cancellation: &CancellationToken,
) -> Result<(Story, Option<Wanted>), String> {
    let reader = opened.history.reader(BUDGET, cancellation)?;
    let records = Records::new(opened, evidence);
    let told = reader.story(text, event, &records.spans(), limit).map_err(as_gap)?;
    let wanted = Wanted::of(opened, &reader, told.commits.first().into_iter().chain(&told.merge), None);
    let version = |(commit, line): (_, String)| LineVersion {
        commit: records.commit(commit),
        text: records.masked(&line),
    };
    let story = Story {
        changes: told.commits.into_iter().map(|described| records.change(described)).collect(),
        merge: told.merge.map(|merge| records.change(merge)),
        holder: told.line.map(|(span, _)| records.evidence[span].id.clone()),
        line: told.line.map_or(0, |(_, line)| line),
        timeline: told.timeline.into_iter().map(version).collect(),
        discussions: Vec::new(),
        gaps: reader.gaps(),
    };
    Ok((story, wanted))
}
