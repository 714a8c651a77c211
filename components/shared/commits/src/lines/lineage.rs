//! Follows a span's lines back through edits, merges, renames and moves between files.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use memchr::memmem::Finder;

use super::align::Alignment;
use super::effect::{CommitEffect, Source, TrackedLine};
use super::versions::{Version, Versions};
use crate::blobs::Blobs;
use crate::deadline::Deadline;
use crate::revision::Revision;
use crate::text;

/// Of a longer span, only the start is followed.
const MOST_LINES: usize = 10_000;
const MOST_STEPS: usize = 1000;

pub struct Follower<'a, 'log> {
    versions: &'a mut Versions<'log>,
    blobs: &'a mut Blobs,
    /// The lines that are still to be followed, by the version that they have reached, the newest first.
    waiting: BTreeMap<Version, Vec<TrackedLine>>,
    pub revisions: Vec<Revision>,
}

impl<'a, 'log> Follower<'a, 'log> {
    pub fn new(versions: &'a mut Versions<'log>, blobs: &'a mut Blobs) -> Self {
        Follower { versions, blobs, waiting: BTreeMap::new(), revisions: Vec::new() }
    }

    /// Follows `content`, which the work tree has at `start_line`, back from the file's version at
    /// HEAD. After a failure, `revisions` holds what was found until then.
    pub fn follow(
        &mut self,
        head: Version,
        content: &str,
        start_line: u32,
        deadline: &Deadline,
    ) -> io::Result<()> {
        let tracked = locate(content, start_line, &self.blobs.get(head.blob)?);
        self.waiting.insert(head, tracked);
        for _ in 0..MOST_STEPS {
            let Some((version, mut tracked)) = self.waiting.pop_first() else { break };
            if deadline.passed() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            tracked.sort_by(|a, b| {
                (a.offset, a.line).cmp(&(b.offset, b.line)).then(b.weight.total_cmp(&a.weight))
            });
            tracked.dedup_by_key(|tracked_line| (tracked_line.offset, tracked_line.line));
            tracked.truncate(MOST_LINES * 2);
            let version = self.skip_unchanged(version, &mut tracked)?;
            self.step_back(version, tracked)?;
        }
        Ok(())
    }

    /// Goes back to the oldest version that has the same lines. Most of a file's commits are
    /// about other lines, so this doubles its stride and then bisects instead of reading them all.
    fn skip_unchanged(&mut self, start: Version, tracked: &mut [TrackedLine]) -> io::Result<Version> {
        let text = self.blobs.get(start.blob)?;
        let Some(region) = region(&text, tracked) else { return Ok(start) };
        let finder = Finder::new(&text[region.clone()]);
        if only_place(&finder, &text).is_none() {
            return Ok(start);
        }
        // The versions from `start` back, as far as they have been needed. The others are places in it.
        let mut chain = vec![start];
        let mut oldest_same = 0;
        let mut newest_changed = None;
        let mut offset = region.start;
        loop {
            let wanted = match newest_changed {
                Some(changed) => usize::midpoint(oldest_same, changed),
                None => oldest_same * 2 + 1,
            };
            while chain.len() <= wanted
                && let Some(older) = self.versions.previous(chain[chain.len() - 1])
            {
                chain.push(older);
            }
            let probe = wanted.min(chain.len() - 1);
            if probe == oldest_same {
                break;
            }
            match only_place(&finder, &self.blobs.get(chain[probe].blob)?) {
                Some(found) => {
                    oldest_same = probe;
                    offset = found;
                }
                None => newest_changed = Some(probe),
            }
        }
        for tracked_line in tracked {
            tracked_line.offset = tracked_line.offset - region.start + offset;
        }
        Ok(chain[oldest_same])
    }

    /// Takes the lines back past the commit that made this version, and records what it did to them.
    fn step_back(&mut self, version: Version, tracked: Vec<TrackedLine>) -> io::Result<()> {
        let entry = &self.versions.log.entries[version.commit];
        if self.versions.log.is_cut_off(entry) {
            return Ok(());
        }
        let new = self.blobs.get(version.blob)?;
        let parents = self.versions.parents(version);
        let parents: Vec<_> = parents.into_iter().map(|blob| Source { path: version.path, blob }).collect();
        let CommitEffect { passed, line_changes, edited } = if entry.is_merge() {
            let one_side_lacks_it = parents.len() < entry.parents.len();
            let same_name_files =
                if one_side_lacks_it { self.versions.same_name_files(version) } else { Vec::new() };
            CommitEffect::merge(self.blobs, &new, &parents, &same_name_files, tracked)?
        } else {
            let parent = parents.first().copied();
            CommitEffect::commit(self.blobs, &new, parent, || self.versions.move_sources(version), tracked)?
        };
        for (Source { path, blob }, tracked_line) in passed {
            if let Some(older) = self.versions.find(path, blob, version.commit + 1) {
                self.waiting.entry(older).or_default().push(tracked_line);
            }
        }
        if !line_changes.is_empty() {
            self.revisions.push(Revision { hash: entry.hash.clone(), edited, line_changes });
        }
        Ok(())
    }
}

/// Finds a span's lines in the committed file, which uncommitted edits may have shifted or changed.
fn locate(content: &str, start_line: u32, committed: &str) -> Vec<TrackedLine> {
    let mut alignment = Alignment::new(committed, content);
    let unchanged_at = nearest_copy(&alignment, committed, start_line);
    let with_words = (0..alignment.new.len()).filter(|&line| alignment.new[line].letters() > 0);
    let mut tracked = Vec::new();
    for line in with_words.take(MOST_LINES).collect::<Vec<_>>() {
        let old = match unchanged_at {
            Some(start) => Some(start + line),
            None => alignment.origin(line).likeliest(),
        };
        tracked.extend(old.map(|old| TrackedLine { offset: alignment.old[old].start, line, weight: 1.0 }));
    }
    tracked
}

/// The committed line at which all of the span stands unchanged. Of several, the nearest to `start_line`.
fn nearest_copy(alignment: &Alignment, committed: &str, start_line: u32) -> Option<usize> {
    let Alignment { old, new, .. } = alignment;
    let lines_before = committed.split_inclusive('\n').take((start_line as usize).saturating_sub(1));
    let expected_offset = lines_before.map(str::len).sum();
    let is_copy = |run: &[text::Line]| run.iter().zip(new).all(|(a, b)| a.fingerprint == b.fingerprint);
    let copies = (0..old.len()).filter(|&at| old.get(at..at + new.len()).is_some_and(is_copy));
    copies.min_by_key(|&at| old[at].start.abs_diff(expected_offset))
}

/// From the first of the sorted lines to the end of the last.
fn region(text: &str, tracked: &[TrackedLine]) -> Option<Range<usize>> {
    Some(tracked.first()?.offset..text::line_end(text, tracked.last()?.offset))
}

/// Where some whole lines are in a text, if they are there exactly once.
fn only_place(lines: &Finder, text: &str) -> Option<usize> {
    let is_edge = |at: usize| matches!(text.as_bytes().get(at), None | Some(b'\n' | b'\r'));
    let mut places = lines.find_iter(text.as_bytes());
    let place = places.next().filter(|_| places.next().is_none())?;
    (is_edge(place.wrapping_sub(1)) && is_edge(place + lines.needle().len())).then_some(place)
}
