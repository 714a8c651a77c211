//! Carries lines back across one commit, and notes what that commit did to them.

use std::io;

use super::align::{Alignment, Origin};
use crate::blobs::{BlobId, Blobs};
use crate::index::Change;
use crate::revision::{Act, LineChange};
use crate::text::{self, Line};

/// How many of a commit's other files are searched for moved code.
const MOST_MOVE_SOURCES: usize = 12;
/// What a line keeps of its weight when it is followed to one that it merely replaced.
const REPLACED: f32 = 0.5;
/// A line with less weight than this is followed no further.
const LEAST_WEIGHT: f32 = 0.2;
/// The share of a line that is credited for deleting the lines above it.
const DELETION: f32 = 0.5;
/// Of a line that is kept for a timeline, in characters.
const LONGEST_TEXT: usize = 160;

/// One line of a span, as it is in the older version that it has been followed back to.
#[derive(Clone, Copy)]
pub struct TrackedLine {
    /// Where it starts in the version that it has reached.
    pub offset: usize,
    /// An index into [`text::lines`] of the span's content.
    pub line: usize,
    /// From 0 to 1: how surely it is still the same line.
    pub weight: f32,
}

/// An older file that lines came from.
#[derive(Clone, Copy)]
pub struct Source {
    pub path: u32,
    pub blob: BlobId,
}

/// What one commit did to the lines that are being followed.
#[derive(Default)]
pub struct CommitEffect {
    /// The lines that are older than the commit.
    pub passed: Vec<(Source, TrackedLine)>,
    pub line_changes: Vec<LineChange>,
    /// How many lines the commit added to the file and removed from it.
    pub edited: usize,
}

/// A line that no older one has accounted for yet, with the offset of the line that it replaced.
type Unexplained = (TrackedLine, Option<usize>);

/// Gives the old line that a new one comes from.
type Find = fn(&mut Alignment, usize) -> Option<usize>;

impl CommitEffect {
    /// A merge gets no credit for any line. Each goes on to the first parent that has it; or else to a file
    /// of the same name in another folder, since one side may have edited the file while the other moved
    /// it; or else to a parent that has a similar line.
    pub fn merge(
        blobs: &mut Blobs,
        new: &str,
        parents: &[Source],
        same_name_files: &[Source],
        mut tracked: Vec<TrackedLine>,
    ) -> io::Result<CommitEffect> {
        let mut effect = CommitEffect::default();
        effect.pass_to(blobs, new, parents, &mut tracked, |alignment, line| alignment.kept(line).ok())?;
        effect.pass_to(blobs, new, same_name_files, &mut tracked, |alignment, line| {
            alignment.kept_distinctly(line)
        })?;
        effect.pass_to(blobs, new, parents, &mut tracked, |alignment, line| {
            alignment.origin(line).likeliest()
        })?;
        Ok(effect)
    }

    /// Passes each line to the first of `sources` in which `find` finds it. The others stay in `tracked`.
    fn pass_to(
        &mut self,
        blobs: &mut Blobs,
        new: &str,
        sources: &[Source],
        tracked: &mut Vec<TrackedLine>,
        find: Find,
    ) -> io::Result<()> {
        for &source in sources {
            if tracked.is_empty() {
                break;
            }
            let old = blobs.get(source.blob)?;
            let mut alignment = Alignment::new(&old, new);
            tracked.retain(|tracked_line| {
                let Some(line) = alignment.line_at(tracked_line.offset) else { return true };
                let Some(old) = find(&mut alignment, line) else { return true };
                self.pass(source, *tracked_line, &alignment.old[old]);
                false
            });
        }
        Ok(())
    }

    /// Looks for each line in the file's parent, then among the lines that the commit took out of
    /// other files. A line that is in neither is the commit's own.
    pub fn commit(
        blobs: &mut Blobs,
        new: &str,
        parent: Option<Source>,
        move_sources: impl FnOnce() -> Vec<Change>,
        tracked: Vec<TrackedLine>,
    ) -> io::Result<CommitEffect> {
        let old = parent.map(|parent| blobs.get(parent.blob)).transpose()?.unwrap_or_default();
        let mut alignment = Alignment::new(&old, new);
        let mut effect = CommitEffect { edited: alignment.edited(), ..CommitEffect::default() };
        effect.note_deletions(&alignment, &tracked);
        let mut unexplained: Vec<Unexplained> =
            tracked.into_iter().map(|tracked_line| (tracked_line, None)).collect();
        if let Some(parent) = parent {
            unexplained.retain_mut(|(tracked_line, replaced)| {
                !effect.follow_into(parent, &mut alignment, *tracked_line, replaced)
            });
        }
        let lines = &alignment.new;
        let move_sources = if unexplained.is_empty() { Vec::new() } else { move_sources() };
        for move_source in move_sources.into_iter().take(MOST_MOVE_SOURCES) {
            effect.find_moved_lines(blobs, move_source, new, lines, &mut unexplained)?;
        }
        for (tracked_line, replaced) in unexplained {
            let Some(line) = text::line_at(lines, tracked_line.offset) else { continue };
            effect.credit(tracked_line, Act::Wrote, 1.0, &lines[line].words(), &lines[line]);
            let weight = tracked_line.weight * REPLACED;
            if let Some((parent, offset)) = parent.zip(replaced).filter(|_| weight >= LEAST_WEIGHT) {
                effect.passed.push((parent, TrackedLine { offset, weight, ..tracked_line }));
            }
        }
        Ok(effect)
    }

    /// Credits the commit with what it deleted between the span's lines. Above the first is outside the span.
    fn note_deletions(&mut self, alignment: &Alignment, tracked: &[TrackedLine]) {
        for &tracked_line in tracked.iter().skip(1) {
            let Some(line) = alignment.line_at(tracked_line.offset) else { continue };
            let words: Vec<_> = alignment.deleted_above(line).iter().take(10).flat_map(Line::words).collect();
            self.credit(tracked_line, Act::DeletedAbove, DELETION, &words, &alignment.new[line]);
        }
    }

    /// Passes a line on if it comes from `source`, and returns whether it does.
    fn follow_into(
        &mut self,
        source: Source,
        alignment: &mut Alignment,
        tracked_line: TrackedLine,
        replaced: &mut Option<usize>,
    ) -> bool {
        let Some(line) = alignment.line_at(tracked_line.offset) else { return true };
        match alignment.origin(line) {
            Origin::Kept(old) => self.pass(source, tracked_line, &alignment.old[old]),
            Origin::Reworded(olds, fresh) => {
                let share = fresh.len() as f32 / alignment.new[line].words().len().max(1) as f32;
                self.credit(tracked_line, Act::Reworded, share, &fresh, &alignment.new[line]);
                olds.into_iter().for_each(|old| self.pass(source, tracked_line, &alignment.old[old]));
            }
            Origin::Written(old) => {
                *replaced = old.map(|old| alignment.old[old].start);
                return false;
            }
        }
        true
    }

    /// Passes on the lines that the commit took out of another file.
    fn find_moved_lines(
        &mut self,
        blobs: &mut Blobs,
        move_source: Change,
        new: &str,
        lines: &[Line],
        unexplained: &mut Vec<Unexplained>,
    ) -> io::Result<()> {
        let Some(blob) = move_source.old.filter(|_| !unexplained.is_empty()) else { return Ok(()) };
        let source = Source { path: move_source.path, blob };
        let old = blobs.get(blob)?;
        // Most files have none of the lines, and a search for them is much quicker than a diff.
        let sought = unexplained
            .iter()
            .filter_map(|(tracked_line, _)| Some(lines[text::line_at(lines, tracked_line.offset)?]));
        if !sought.filter(|line| line.letters() >= 8).take(40).any(|line| old.contains(line.text.trim())) {
            return Ok(());
        }
        let rest = move_source.new.map(|blob| blobs.get(blob)).transpose()?.unwrap_or_default();
        let loss = Alignment::new(&old, &rest);
        let before = unexplained.len();
        unexplained.retain(|(tracked_line, _)| {
            let moved =
                text::line_at(lines, tracked_line.offset).and_then(|line| loss.removed_copy(lines, line));
            let Some(old) = moved else { return true };
            self.pass(source, *tracked_line, &loss.old[old]);
            false
        });
        // If several lines moved from this file, the others may have too, and been edited on the way.
        if before - unexplained.len() >= 2 && !unexplained.is_empty() {
            let mut alignment = Alignment::new(&old, new);
            self.edited = self.edited.min(alignment.edited());
            unexplained.retain(|(tracked_line, _)| {
                !self.follow_into(source, &mut alignment, *tracked_line, &mut None)
            });
        }
        Ok(())
    }

    /// Follows a line on, into the older file that it came from.
    fn pass(&mut self, source: Source, tracked_line: TrackedLine, line: &Line) {
        self.passed.push((source, TrackedLine { offset: line.start, ..tracked_line }));
    }

    /// Credits the commit with a share of a line, unless it changed no word.
    fn credit(&mut self, tracked_line: TrackedLine, act: Act, share: f32, words: &[&str], line: &Line) {
        if !words.is_empty() {
            self.line_changes.push(LineChange {
                line: tracked_line.line,
                share: share * tracked_line.weight,
                words: words.join(" "),
                act,
                text: line.text.trim().chars().take(LONGEST_TEXT).collect(),
            });
        }
    }
}
