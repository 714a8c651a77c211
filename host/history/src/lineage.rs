//! Follows a span's lines back through edits, merges, renames and moves between files.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::align::{Alignment, Origin};
use crate::blobs::{BlobId, Blobs};
use crate::git::Deadline;
use crate::text::{self, Line};
use crate::versions::{Version, Versions};

/// Of a longer span, only the start is followed.
const MOST_LINES: usize = 400;
const MOST_STEPS: usize = 1000;
/// How many of a commit's other files are searched for moved code.
const MOST_DONORS: usize = 12;
/// What a line keeps of its weight when it is followed to one that it merely replaced.
const REPLACED: f32 = 0.5;
const FAINTEST: f32 = 0.2;

/// What one commit did to one line of a span.
#[derive(Clone, Serialize, Deserialize)]
pub struct Touch {
    pub hash: String,
    /// An index into [`text::lines`] of the span's content.
    pub line: usize,
    /// From 0 to 1: how much of the line is this commit's work.
    pub share: f32,
    /// The words that it brought in, or deleted.
    pub words: String,
    /// How many lines the commit added to the file and removed from it.
    pub edited: usize,
}

/// An earlier form of a span's line.
#[derive(Clone, Copy)]
struct Thread {
    /// Where it starts in the version that it waits at.
    offset: usize,
    line: usize,
    weight: f32,
}

impl Thread {
    fn at(self, line: &Line) -> Thread {
        Thread { offset: line.start, ..self }
    }
}

pub struct Tracer<'a, 'log> {
    versions: &'a mut Versions<'log>,
    blobs: &'a mut Blobs,
    waiting: BTreeMap<Version, Vec<Thread>>,
    /// The size of the edit that is being crossed.
    edited: usize,
    pub touches: Vec<Touch>,
}

impl<'a, 'log> Tracer<'a, 'log> {
    pub fn new(versions: &'a mut Versions<'log>, blobs: &'a mut Blobs) -> Self {
        Tracer { versions, blobs, waiting: BTreeMap::new(), edited: 0, touches: Vec::new() }
    }

    /// Follows `content`, which the work tree has at `start_line`, back from the file's version at
    /// HEAD. After a failure, `touches` holds what was found until then.
    pub fn follow(
        &mut self,
        head: Version,
        content: &str,
        start_line: u32,
        deadline: Deadline,
    ) -> io::Result<()> {
        let threads = locate(content, start_line, &self.blobs.get(head.blob)?);
        self.waiting.insert(head, threads);
        for _ in 0..MOST_STEPS {
            let Some((version, mut threads)) = self.waiting.pop_first() else { break };
            if deadline.passed() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            threads.sort_by(|a, b| {
                (a.offset, a.line).cmp(&(b.offset, b.line)).then(b.weight.total_cmp(&a.weight))
            });
            threads.dedup_by_key(|thread| (thread.offset, thread.line));
            threads.truncate(MOST_LINES * 2);
            let version = self.skip_unchanged(version, &mut threads)?;
            let entry = &self.versions.log.entries[version.commit];
            if entry.is_merge() {
                self.cross_merge(version, threads)?;
            } else if !self.versions.log.is_cut_off(entry) {
                self.cross_commit(version, threads)?;
            }
        }
        Ok(())
    }

    /// Goes back to the oldest version that has the same lines. Most of a file's commits are
    /// about other lines, so this doubles its stride and then bisects instead of reading them all.
    fn skip_unchanged(&mut self, start: Version, threads: &mut [Thread]) -> io::Result<Version> {
        let text = self.blobs.get(start.blob)?;
        let Some(region) = region(&text, threads) else { return Ok(start) };
        let finder = Finder::new(&text[region.clone()]);
        if only_place(&finder, &text).is_none() {
            return Ok(start);
        }
        let mut chain = vec![start];
        let (mut same, mut offset, mut changed) = (0, region.start, None);
        loop {
            let wanted = changed.map_or(same * 2 + 1, |changed| usize::midpoint(same, changed));
            while chain.len() <= wanted
                && let Some(older) = self.versions.previous(chain[chain.len() - 1])
            {
                chain.push(older);
            }
            let probe = wanted.min(chain.len() - 1);
            if probe == same {
                break;
            }
            match only_place(&finder, &self.blobs.get(chain[probe].blob)?) {
                Some(found) => (same, offset) = (probe, found),
                None => changed = Some(probe),
            }
        }
        for thread in threads {
            thread.offset = thread.offset - region.start + offset;
        }
        Ok(chain[same])
    }

    /// Hands each line to the first parent that has it. A merge itself decides nothing.
    fn cross_merge(&mut self, version: Version, mut threads: Vec<Thread>) -> io::Result<()> {
        let new = self.blobs.get(version.blob)?;
        let parents = self.versions.parents(version);
        for exactly in [true, false] {
            for &parent in &parents {
                if threads.is_empty() {
                    return Ok(());
                }
                let old = self.blobs.get(parent)?;
                let mut alignment = Alignment::new(&old, &new);
                let removed = alignment.removed();
                threads.retain(|thread| {
                    let source =
                        alignment.line_at(thread.offset).and_then(|line| match alignment.kept(line) {
                            Ok(old) => Some(old),
                            Err(_) if exactly => None,
                            Err(_) => removed.source_of(&alignment.new, line).or_else(|| {
                                match alignment.origin(line) {
                                    Origin::Reworded(sources, _) => sources.first().copied(),
                                    _ => None,
                                }
                            }),
                        });
                    source
                        .map(|old| self.wait(version, version.path, parent, thread.at(&alignment.old[old])))
                        .is_none()
                });
            }
        }
        Ok(())
    }

    fn cross_commit(&mut self, version: Version, threads: Vec<Thread>) -> io::Result<()> {
        let new = self.blobs.get(version.blob)?;
        let mut written = threads.into_iter().map(|thread| (thread, None)).collect();
        let parent = self.versions.parents(version).first().copied();
        if let Some(parent) = parent {
            let old = self.blobs.get(parent)?;
            written =
                self.cross_file(version, (version.path, parent), &mut Alignment::new(&old, &new), written);
        }
        if written.is_empty() {
            return Ok(());
        }
        let lines = text::lines(&new);
        if parent.is_none() {
            self.edited = lines.len();
        }
        let line_of = |thread: &Thread| lines.binary_search_by_key(&thread.offset, |line| line.start).ok();
        for donor in self.versions.donors(version).into_iter().take(MOST_DONORS) {
            let Some(old_blob) = donor.old.filter(|_| !written.is_empty()) else { break };
            let old = self.blobs.get(old_blob)?;
            let sought = written.iter().filter_map(|(thread, _)| Some(lines[line_of(thread)?]));
            if !sought.filter(|line| line.letters() >= 8).take(40).any(|line| old.contains(line.text.trim()))
            {
                continue;
            }
            let rest = donor.new.map(|blob| self.blobs.get(blob)).transpose()?.unwrap_or_default();
            let removed = Alignment::new(&old, &rest).removed();
            let source = |thread: &Thread| removed.source_of(&lines, line_of(thread)?);
            let sources: Vec<usize> = written.iter().filter_map(|(thread, _)| source(thread)).collect();
            if sources.is_empty() {
                continue;
            }
            written.retain(|(thread, _)| {
                source(thread)
                    .map(|old| self.wait(version, donor.path, old_blob, thread.at(&removed.lines[old])))
                    .is_none()
            });
            // Lines that were edited on the way lie among those that were not.
            if sources.len() >= 2 {
                written = self.cross_file(
                    version,
                    (donor.path, old_blob),
                    &mut Alignment::new(&old, &new),
                    written,
                );
            }
        }
        for (thread, replaced) in written {
            let Some(line) = line_of(&thread) else { continue };
            self.touch(version, thread, 1.0, &lines[line].words());
            if let Some((offset, parent)) =
                replaced.zip(parent).filter(|_| thread.weight * REPLACED >= FAINTEST)
            {
                self.wait(
                    version,
                    version.path,
                    parent,
                    Thread { offset, weight: thread.weight * REPLACED, ..thread },
                );
            }
        }
        Ok(())
    }

    /// Passes on the lines that come from an older file. Returns the others, each with the offset
    /// of the line of its own file that it replaced.
    fn cross_file(
        &mut self,
        version: Version,
        (path, blob): (u32, BlobId),
        alignment: &mut Alignment,
        threads: Vec<(Thread, Option<usize>)>,
    ) -> Vec<(Thread, Option<usize>)> {
        let own = path == version.path;
        if own {
            self.edited = alignment.edited();
        }
        let removed = alignment.removed();
        let first = threads.first().map(|(thread, _)| thread.offset);
        let mut written = Vec::new();
        for (thread, replaced) in threads {
            let Some(line) = alignment.line_at(thread.offset) else { continue };
            let deleted = alignment.deleted_above(line);
            if own && Some(thread.offset) != first && !deleted.is_empty() {
                let words: Vec<&str> = deleted.iter().take(10).flat_map(Line::words).collect();
                self.touch(version, thread, REPLACED, &words);
            }
            let moved = alignment.kept(line).err().and_then(|_| removed.source_of(&alignment.new, line));
            let sources = match moved.map_or_else(|| alignment.origin(line), Origin::Kept) {
                Origin::Kept(old) => vec![old],
                Origin::Reworded(sources, fresh) => {
                    let share = fresh.len() as f32 / alignment.new[line].words().len().max(1) as f32;
                    self.touch(version, thread, share, &fresh);
                    sources
                }
                Origin::Written(old) => {
                    written
                        .push((thread, if own { old.map(|old| alignment.old[old].start) } else { replaced }));
                    continue;
                }
            };
            for old in sources {
                self.wait(version, path, blob, thread.at(&alignment.old[old]));
            }
        }
        written
    }

    fn wait(&mut self, after: Version, path: u32, blob: BlobId, thread: Thread) {
        if let Some(version) = self.versions.find(path, blob, after.commit + 1) {
            self.waiting.entry(version).or_default().push(thread);
        }
    }

    fn touch(&mut self, version: Version, thread: Thread, share: f32, words: &[&str]) {
        if !words.is_empty() {
            let hash = self.versions.log.entries[version.commit].hash.clone();
            self.touches.push(Touch {
                hash,
                line: thread.line,
                share: share * thread.weight,
                words: words.join(" "),
                edited: self.edited,
            });
        }
    }
}

/// Finds a span's lines in the committed file, which uncommitted edits may have shifted or changed.
fn locate(content: &str, start_line: u32, committed: &str) -> Vec<Thread> {
    let mut alignment = Alignment::new(committed, content);
    let (old, new) = (&alignment.old, &alignment.new);
    let expected =
        committed.split_inclusive('\n').take((start_line as usize).saturating_sub(1)).map(str::len).sum();
    let copies = (0..old.len()).filter(|&at| {
        old.get(at..at + new.len()).is_some_and(|run| run.iter().zip(new).all(|(a, b)| a.print == b.print))
    });
    let whole = copies.min_by_key(|&at| old[at].start.abs_diff(expected));
    let worded: Vec<usize> =
        (0..new.len()).filter(|&line| new[line].letters() > 0).take(MOST_LINES).collect();
    let thread = |line: usize| {
        let old = match whole.map_or_else(|| alignment.origin(line), |at| Origin::Kept(at + line)) {
            Origin::Kept(old) => old,
            Origin::Reworded(sources, _) => *sources.first()?,
            Origin::Written(_) => return None,
        };
        Some(Thread { offset: alignment.old[old].start, line, weight: 1.0 })
    };
    worded.into_iter().filter_map(thread).collect()
}

/// From the first of the sorted lines to the end of the last.
fn region(text: &str, threads: &[Thread]) -> Option<Range<usize>> {
    Some(threads.first()?.offset..text::line_end(text, threads.last()?.offset))
}

/// Where some whole lines are in a text, if they are there exactly once.
fn only_place(lines: &Finder, text: &str) -> Option<usize> {
    let is_edge = |at: usize| matches!(text.as_bytes().get(at), None | Some(b'\n' | b'\r'));
    let mut places = lines.find_iter(text.as_bytes());
    let place = places.next().filter(|_| places.next().is_none())?;
    (is_edge(place.wrapping_sub(1)) && is_edge(place + lines.needle().len())).then_some(place)
}
