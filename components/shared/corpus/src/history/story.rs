//! Finds the commits behind some evidence, in each repository that it comes from.

use std::sync::Arc;
use std::time::Duration;

use inquest_commits::{Clock, Deadline, Explained, as_gap};
use inquest_pipeline::history::{Event, LineVersion, Story};
use inquest_pipeline::types::{Evidence, Provenance};

use super::mentions::Mentions;
use super::records::{BUDGET, Records};
use crate::corpus::Corpus;
use crate::repository::Readable;

/// For commits that only add to an answer, in each repository.
const SHORT_BUDGET: Duration = Duration::from_secs(3);

/// The commits that best explain `evidence`, or whose messages match `text`.
pub fn provenance(
    corpus: &Corpus,
    text: &str,
    evidence: &[Evidence],
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Provenance {
    let mut all = Provenance::default();
    for opened in corpus.repositories() {
        let records = Records::new(opened, evidence);
        let reader = opened.history(Deadline::new(SHORT_BUDGET, clock));
        let explained = Explained::read(reader, text, &records.spans(), limit);
        all.commits.extend(explained.commits.into_iter().map(|commit| records.commit(commit)));
        all.gaps.extend(attributed(corpus, opened, explained.gaps));
    }
    all.commits.sort_by(|a, b| b.score.total_cmp(&a.score));
    all.commits.truncate(limit);
    all
}

/// With several repositories, a gap says whose it is.
fn attributed(corpus: &Corpus, opened: &dyn Readable, gaps: Vec<String>) -> impl Iterator<Item = String> {
    let prefix = if corpus.repositories().len() > 1 { format!("{}: ", opened.name()) } else { String::new() };
    gaps.into_iter().map(move |gap| format!("{prefix}{gap}"))
}

/// That of the repository whose first commit is the likeliest.
pub fn story(
    corpus: &Corpus,
    text: &str,
    evidence: &[Evidence],
    event: Event,
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> (Story, Option<Mentions>) {
    let chance = |story: &Story| story.changes.first().map_or(-1.0, |change| change.commit.score);
    let mut best = (Story::default(), None);
    let mut gaps = Vec::new();
    for opened in corpus.repositories() {
        let told = story_in(opened, text, evidence, event, limit, clock);
        let (mut story, mentions) =
            told.unwrap_or_else(|gap| (Story { gaps: vec![gap], ..Story::default() }, None));
        gaps.extend(attributed(corpus, opened, std::mem::take(&mut story.gaps)));
        if chance(&story) > chance(&best.0) {
            best = (story, mentions);
        }
    }
    best.0.gaps = gaps;
    best
}

fn story_in(
    opened: &dyn Readable,
    text: &str,
    evidence: &[Evidence],
    event: Event,
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Result<(Story, Option<Mentions>), String> {
    let reader = opened.history(Deadline::new(BUDGET, clock))?;
    let records = Records::new(opened, evidence);
    let told = reader.story(text, event, &records.spans(), limit).map_err(as_gap)?;
    let mentions = Mentions::of(opened, told.commits.first().into_iter().chain(&told.merge), None);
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
    Ok((story, Some(mentions)))
}
