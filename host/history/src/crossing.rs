//! Carries lines back across one commit, and notes what that commit did to them.

use std::io;

use serde::{Deserialize, Serialize};

use crate::align::{Alignment, Origin};
use crate::blobs::{BlobId, Blobs};
use crate::log::Change;
use crate::text::{self, Line};

/// How many of a commit's other files are searched for moved code.
const MOST_DONORS: usize = 12;
/// What a line keeps of its weight when it is followed to one that it merely replaced.
const REPLACED: f32 = 0.5;
const FAINTEST: f32 = 0.2;
/// The share of a line that is credited for deleting the lines above it.
const DELETION: f32 = 0.5;

/// An earlier form of a span's line.
#[derive(Clone, Copy)]
pub struct Thread {
    /// Where it starts in the version that it has reached.
    pub offset: usize,
    /// An index into [`text::lines`] of the span's content.
    pub line: usize,
    pub weight: f32,
}

/// What a commit did to one line of a span.
#[derive(Clone, Serialize, Deserialize)]
pub struct Touch {
    pub line: usize,
    /// From 0 to 1: how much of the line is this commit's work.
    pub share: f32,
    /// The words that it brought in, or deleted.
    pub words: String,
}

/// An older file that lines came from.
#[derive(Clone, Copy)]
pub struct Source {
    pub path: u32,
    pub blob: BlobId,
}

#[derive(Default)]
pub struct Crossing {
    /// The lines that are older than the commit.
    pub passed: Vec<(Source, Thread)>,
    pub touches: Vec<Touch>,
    /// How many lines the commit added to the file and removed from it.
    pub edited: usize,
}

/// A line that no older one has accounted for yet, with the offset of the line that it replaced.
type Unexplained = (Thread, Option<usize>);

/// Gives the old line that a new one comes from.
type Find = fn(&mut Alignment, usize) -> Option<usize>;

impl Crossing {
    /// Hands each line to the first parent that has it, or else to a namesake (one side edited the
    /// file while the other moved it), or else to a parent that has its like. A merge decides nothing.
    pub fn merge(
        blobs: &mut Blobs,
        new: &str,
        parents: &[Source],
        namesakes: &[Source],
        mut threads: Vec<Thread>,
    ) -> io::Result<Crossing> {
        let mut crossing = Crossing::default();
        let mut hand_over = |sources: &[Source], threads: &mut Vec<Thread>, find: Find| {
            for &source in sources {
                if threads.is_empty() {
                    break;
                }
                let old = blobs.get(source.blob)?;
                let mut alignment = Alignment::new(&old, new);
                threads.retain(|thread| {
                    let found = alignment.line_at(thread.offset).and_then(|line| find(&mut alignment, line));
                    found.inspect(|&old| crossing.pass(source, *thread, &alignment.old[old])).is_none()
                });
            }
            io::Result::Ok(())
        };
        hand_over(parents, &mut threads, |alignment, line| alignment.kept(line).ok())?;
        hand_over(namesakes, &mut threads, |alignment, line| alignment.kept_distinctly(line))?;
        hand_over(parents, &mut threads, |alignment, line| alignment.origin(line).likeliest())?;
        Ok(crossing)
    }

    /// Looks for each line in the file's parent, then in what `donors` lost. The rest is new.
    pub fn commit(
        blobs: &mut Blobs,
        new: &str,
        parent: Option<Source>,
        donors: impl FnOnce() -> Vec<Change>,
        threads: Vec<Thread>,
    ) -> io::Result<Crossing> {
        let old = parent.map(|parent| blobs.get(parent.blob)).transpose()?.unwrap_or_default();
        let mut alignment = Alignment::new(&old, new);
        let mut crossing = Crossing { edited: alignment.edited(), ..Crossing::default() };
        crossing.note_deletions(&alignment, &threads);
        let mut unexplained: Vec<Unexplained> = threads.into_iter().map(|thread| (thread, None)).collect();
        if let Some(parent) = parent {
            unexplained
                .retain_mut(|(thread, replaced)| !crossing.derive(parent, &mut alignment, *thread, replaced));
        }
        let lines = &alignment.new;
        let donors = if unexplained.is_empty() { Vec::new() } else { donors() };
        for donor in donors.into_iter().take(MOST_DONORS) {
            crossing.search_donor(blobs, donor, (new, lines), &mut unexplained)?;
        }
        for (thread, replaced) in unexplained {
            let Some(line) = text::line_at(lines, thread.offset) else { continue };
            crossing.touch(thread, 1.0, &lines[line].words());
            let weight = thread.weight * REPLACED;
            if let Some((parent, offset)) = parent.zip(replaced).filter(|_| weight >= FAINTEST) {
                crossing.passed.push((parent, Thread { offset, weight, ..thread }));
            }
        }
        Ok(crossing)
    }

    /// What was deleted above the first line was outside the span.
    fn note_deletions(&mut self, alignment: &Alignment, threads: &[Thread]) {
        for &thread in threads.iter().skip(1) {
            let deleted =
                alignment.line_at(thread.offset).map_or(&[][..], |line| alignment.deleted_above(line));
            self.touch(thread, DELETION, &deleted.iter().take(10).flat_map(Line::words).collect::<Vec<_>>());
        }
    }

    /// Passes a line on if it comes from `source`, and returns whether it does.
    fn derive(
        &mut self,
        source: Source,
        alignment: &mut Alignment,
        thread: Thread,
        replaced: &mut Option<usize>,
    ) -> bool {
        let Some(line) = alignment.line_at(thread.offset) else { return true };
        match alignment.origin(line) {
            Origin::Kept(old) => self.pass(source, thread, &alignment.old[old]),
            Origin::Reworded(olds, fresh) => {
                self.touch(
                    thread,
                    fresh.len() as f32 / alignment.new[line].words().len().max(1) as f32,
                    &fresh,
                );
                olds.into_iter().for_each(|old| self.pass(source, thread, &alignment.old[old]));
            }
            Origin::Written(old) => {
                *replaced = old.map(|old| alignment.old[old].start);
                return false;
            }
        }
        true
    }

    /// Passes on the lines that the commit took out of another file.
    fn search_donor(
        &mut self,
        blobs: &mut Blobs,
        donor: Change,
        (new, lines): (&str, &[Line]),
        unexplained: &mut Vec<Unexplained>,
    ) -> io::Result<()> {
        let Some(blob) = donor.old.filter(|_| !unexplained.is_empty()) else { return Ok(()) };
        let (source, old) = (Source { path: donor.path, blob }, blobs.get(blob)?);
        // Most files have none of the lines, which is quicker to see than their edits are.
        let sought =
            unexplained.iter().filter_map(|(thread, _)| Some(lines[text::line_at(lines, thread.offset)?]));
        if !sought.filter(|line| line.letters() >= 8).take(40).any(|line| old.contains(line.text.trim())) {
            return Ok(());
        }
        let rest = donor.new.map(|blob| blobs.get(blob)).transpose()?.unwrap_or_default();
        let loss = Alignment::new(&old, &rest);
        let before = unexplained.len();
        unexplained.retain(|(thread, _)| {
            let moved = text::line_at(lines, thread.offset).and_then(|line| loss.removed_copy(lines, line));
            moved.inspect(|&old| self.pass(source, *thread, &loss.old[old])).is_none()
        });
        // Lines that were edited on the way lie among those that were not.
        if before - unexplained.len() >= 2 && !unexplained.is_empty() {
            let mut alignment = Alignment::new(&old, new);
            self.edited = self.edited.min(alignment.edited());
            unexplained.retain(|(thread, _)| !self.derive(source, &mut alignment, *thread, &mut None));
        }
        Ok(())
    }

    fn pass(&mut self, source: Source, thread: Thread, line: &Line) {
        self.passed.push((source, Thread { offset: line.start, ..thread }));
    }

    fn touch(&mut self, thread: Thread, share: f32, words: &[&str]) {
        if !words.is_empty() {
            self.touches.push(Touch {
                line: thread.line,
                share: share * thread.weight,
                words: words.join(" "),
            });
        }
    }
}
