//! Tells how something came to be: the commit that decided, added or removed it, and how its line changed.

use inquest_contract::history::Event;
use inquest_question::Reading;

use crate::commit::{Commit, Described};
use crate::index::merge_of;
use crate::ranking::{Candidates, rank};
use crate::reader::{Picked, Reader};
use crate::revision::{Act, Revision};
use crate::span::Span;
use crate::{Error, as_gap, message, text};

const LONGEST_TIMELINE: usize = 5;
/// A commit that wrote less than this of the likeliest line does not say which line is in question.
const LEAST_AUTHORSHIP: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Explained {
    /// The best first.
    pub commits: Vec<Commit>,
    /// Sentences that tell a user why commits may be missing.
    pub gaps: Vec<String>,
}

impl Explained {
    /// The commits that best explain `spans`, which come most important first. Whatever goes wrong,
    /// a cancellation included, is reported as a gap.
    pub fn read(reader: Result<Reader, String>, question: &str, spans: &[Span], limit: usize) -> Explained {
        let explained = reader.and_then(|reader| {
            let commits = reader.explain(question, spans, limit).map_err(as_gap)?;
            Ok(Explained { commits, gaps: reader.gaps() })
        });
        explained.unwrap_or_else(|gap| Explained { commits: Vec::new(), gaps: vec![gap] })
    }
}

#[derive(Default)]
pub struct Story {
    /// The likeliest first.
    pub commits: Vec<Described>,
    /// The merge that brought in the first of them.
    pub merge: Option<Described>,
    /// The span and the number of the line that the question is most likely about.
    pub line: Option<(usize, u32)>,
    /// The commits that changed that line, the newest first, each with the line as it left it.
    pub timeline: Vec<(Commit, String)>,
}

impl Reader<'_> {
    /// The commits that best explain `spans`, which come most important first.
    pub fn explain(&self, question: &str, spans: &[Span], limit: usize) -> Result<Vec<Commit>, Error> {
        let question = Reading::new(question);
        let mut found = Candidates::gather(&question, self.log()?, spans, &self.follow(spans)?);
        let ranked = rank(self, &question, Event::Decided, spans, &mut found, limit)?;
        Ok(self.commits(self.log()?, &ranked, spans))
    }

    pub fn story(&self, question: &str, event: Event, spans: &[Span], limit: usize) -> Result<Story, Error> {
        let log = self.log()?;
        let question = Reading::new(question);
        let revisions = self.follow(spans)?;
        let mut found = Candidates::gather(&question, log, spans, &revisions);
        let mut ranked = rank(self, &question, event, spans, &mut found, limit)?;
        let Some(first) = ranked.first().map(|picked| picked.commit) else { return Ok(Story::default()) };

        let merge = merge_of(log, first);
        ranked.extend(merge.map(Picked::plain));
        let mut commits = self.describe(log, &ranked, spans)?;
        let mut story = Story { merge: merge.and_then(|_| commits.pop()), commits, ..Story::default() };
        let written =
            found.all.get(&first).filter(|it| it.authorship >= LEAST_AUTHORSHIP).and_then(|it| it.line);
        if let Some((span, line)) = written {
            let Span { content, start_line, .. } = &spans[span];
            let number = text::numbers(content, &text::lines(content))[line];
            story.line = Some((span, start_line.saturating_add(number - 1)));
            story.timeline = self.timeline(&revisions[span], line, spans)?;
        }
        Ok(story)
    }

    /// Tidying is left out, unless it is how the line began.
    fn timeline(
        &self,
        revisions: &[Revision],
        line: usize,
        spans: &[Span],
    ) -> Result<Vec<(Commit, String)>, Error> {
        let log = self.log()?;
        let mut steps: Vec<(Picked, String)> = Vec::new();
        for revision in revisions {
            let change =
                revision.line_changes.iter().find(|it| it.line == line && it.act != Act::DeletedAbove);
            let Some((change, commit)) = change.zip(log.with_hash(&revision.hash)) else { continue };
            let entry = &log.entries[commit];
            let is_tidying = self.is_ignored(entry) || message::is_maintenance(&entry.subject);
            if change.act == Act::Wrote || !is_tidying {
                steps.push((Picked::plain(commit), change.text.clone()));
            }
            if change.act == Act::Wrote {
                break;
            }
        }
        steps.dedup_by_key(|(picked, _)| picked.commit);
        let (picked, texts): (Vec<_>, Vec<_>) = steps.into_iter().take(LONGEST_TIMELINE).unzip();
        Ok(self.commits(log, &picked, spans).into_iter().zip(texts).collect())
    }
}
