//! Carries out one review.

use anyhow::{Error, Result};
pub use inquest_history::Reviewed;
use inquest_history::{Difference, Reader, as_gap};
use inquest_index::Purpose;
use inquest_map::Map;
use tokio_util::sync::CancellationToken;

use super::callers::{Maps, callers_of};
use super::change::Change;
use super::precedents;
use super::report::{Changed, Review};
use super::tests_to_run::{Precedent, Reached, tests_to_run};
use crate::event::Events;
use crate::past::{BUDGET, How, Records, is_callable};
use crate::repositories::{OpenRepository, history_at, snapshot_at};
use crate::threads::cancellable;
use inquest_corpus::{Fault, history_fault};

/// Each symbol costs several queries of the map.
const MOST_SYMBOLS_FOLLOWED: usize = 150;
const MOST_SYMBOLS_TESTED: usize = 60;
const MOST_CALLERS: usize = 500;
const MOST_FILES_WITH_PRECEDENT: usize = 100;

/// Also returns the repository as it was read, which for a committed change is as that left it.
pub async fn review(
    opened: OpenRepository,
    reviewed: Reviewed,
    events: Events,
) -> Result<(Review, OpenRepository)> {
    cancellable(move |cancellation| {
        let reader = opened.history.reader(BUDGET, cancellation).map_err(Fault::invalid)?;
        let difference = reader
            .difference(&reviewed, &opened.snapshot.paths().collect::<Vec<_>>())
            .map_err(history_fault)?;
        let read = match &difference.tip {
            Some(tip) => snapshot_at(&opened, tip, cancellation, &events)?,
            None => opened.clone(),
        };
        let change = Change::parse(&read, &difference, cancellation)?;
        // The change's own commits, and any later ones, say nothing of what it should have done.
        let earlier = difference.base.as_ref().map(|base| history_at(&opened, base));
        let before = earlier
            .as_ref()
            .unwrap_or(&opened.history)
            .reader(BUDGET, cancellation)
            .map_err(Fault::invalid)?;

        let mut review = describe(&read, &change)?;
        if !change.files.is_empty() {
            Reviewing {
                read: &read,
                change: &change,
                difference: &difference,
                before: &before,
                cancellation,
            }
            .fill(&mut review)?;
        }
        review.gaps.extend(reader.gaps().into_iter().chain(before.gaps()));
        Ok((review, read))
    })
    .await
}

/// What the change is, before anything is looked up.
fn describe(read: &OpenRepository, change: &Change) -> Result<Review> {
    let mut review =
        Review { repo_name: read.name().to_owned(), warnings: read.notes.clone(), ..Review::default() };
    for file in &change.files {
        review.files.push(file.path.clone());
        let indexed = read.snapshot.text(&file.path)?;
        if indexed.as_deref() != file.versions.new.as_ref().map(|version| version.source.text.as_str()) {
            review.not_in_snapshot.insert(file.path.clone());
        }
        review.changed.extend(file.symbols.iter().map(|symbol| Changed {
            symbol: symbol.definition.symbol.clone(),
            file_path: file.path.clone(),
            change: symbol.how,
            kind: symbol.definition.kind.clone(),
            line: symbol.definition.line,
            end_line: symbol.definition.end_line,
        }));
    }
    Ok(review)
}

struct Reviewing<'a> {
    read: &'a OpenRepository,
    change: &'a Change,
    difference: &'a Difference,
    before: &'a Reader<'a>,
    cancellation: &'a CancellationToken,
}

impl Reviewing<'_> {
    fn fill(&self, review: &mut Review) -> Result<()> {
        let snapshot = &*self.read.snapshot;
        let (before, after) = (self.change.before(snapshot), self.change.after(snapshot));
        let maps = Maps { before: Map::new(&before), after: Map::new(&after) };
        self.add_callers(review, &maps)?;
        let reached = self.reach(review, &maps)?;

        let sources = self
            .change
            .files
            .iter()
            .filter(|file| file.purpose() != Some(Purpose::Docs) && file.versions.old.is_some());
        let paths: Vec<String> =
            sources.take(MOST_FILES_WITH_PRECEDENT).map(|file| file.old_path.clone()).collect();
        let companions = or_gap(self.before.companions(&paths), &mut review.gaps);
        let commits_since_change = or_gap(self.before.commits_since_change(), &mut review.gaps);
        let precedent = Precedent { companions: &companions, commits_since_change };
        review.tests = tests_to_run(self.change, snapshot, &after, &maps.after, &reached, &precedent)?;
        // A lock file is not indexed, and is just what gets forgotten.
        let exists = |path: &str| snapshot.has_file(path) || snapshot.why_skipped(path).is_some();
        review.often_changed_with = precedents::forgotten(&companions, self.change, exists);

        let undone =
            precedents::undone(self.before, &Records::new(self.read, &[]), self.change, &mut review.gaps);
        review.undone = or_gap(undone, &mut review.gaps);
        review.reviewers = or_gap(
            precedents::reviewers(self.before, self.change, &self.difference.authors),
            &mut review.gaps,
        );
        self.ensure_wanted()
    }

    fn ensure_wanted(&self) -> Result<()> {
        if self.cancellation.is_cancelled() { Err(Fault::cancelled().into()) } else { Ok(()) }
    }

    fn add_callers(&self, review: &mut Review, maps: &Maps) -> Result<()> {
        let mut symbols: Vec<_> = self.change.symbols().map(|(_, symbol)| symbol).collect();
        symbols.retain(|symbol| symbol.definition.kind != "test");
        symbols.sort_by_key(|symbol| (!symbol.breaks_calls, symbol.how));
        if symbols.len() > MOST_SYMBOLS_FOLLOWED {
            review.gaps.push(format!(
                "Callers were looked for of {MOST_SYMBOLS_FOLLOWED} of the {} changed symbols.",
                symbols.len()
            ));
        }
        for symbol in symbols.into_iter().take(MOST_SYMBOLS_FOLLOWED) {
            self.ensure_wanted()?;
            review.callers.extend(callers_of(symbol, self.change, maps)?);
        }
        review.callers.sort_by_key(|caller| (!caller.left_behind, caller.certainty != "resolved"));
        if review.callers.len() > MOST_CALLERS {
            review
                .gaps
                .push(format!("Only {MOST_CALLERS} of the {} calls are listed.", review.callers.len()));
            review.callers.truncate(MOST_CALLERS);
        }
        Ok(())
    }

    /// The tests that reach each changed symbol. A function that has none is noted as untested.
    fn reach(&self, review: &mut Review, maps: &Maps) -> Result<Vec<Reached>> {
        let of_code = self
            .change
            .symbols()
            .filter(|(file, it)| file.purpose() == Some(Purpose::Source) && it.definition.kind != "test");
        let symbols: Vec<_> = of_code.map(|(_, symbol)| symbol).collect();
        if symbols.len() > MOST_SYMBOLS_TESTED {
            review.gaps.push(format!(
                "Tests were looked for of {MOST_SYMBOLS_TESTED} of the {} changed symbols.",
                symbols.len()
            ));
        }
        let mut reached = Vec::new();
        for symbol in symbols.into_iter().take(MOST_SYMBOLS_TESTED) {
            self.ensure_wanted()?;
            let map = if symbol.how == How::Removed { &maps.before } else { &maps.after };
            let Some(target) = Change::target(map, &symbol.definition)? else { continue };
            let tests = map.tests(&target).map_err(Error::msg)?;
            let has_none = tests.resolved.is_empty() && tests.possible.is_empty() && !tests.is_cut_short;
            if has_none && symbol.how != How::Removed && is_callable(&symbol.definition) {
                review.untested.push(symbol.definition.symbol.clone());
            }
            reached.push(Reached { symbol: symbol.definition.symbol.clone(), tests });
        }
        Ok(reached)
    }
}

/// A history that cannot be read leaves the rest of a review as good as it was.
fn or_gap<T: Default>(outcome: Result<T, inquest_history::Error>, gaps: &mut Vec<String>) -> T {
    outcome.unwrap_or_else(|error| {
        let gap = as_gap(error);
        gaps.extend((!gaps.contains(&gap)).then_some(gap));
        T::default()
    })
}
