//! Follows a span's lines back through edits, merges, renames and moves between files.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use inquest_git::Deadline;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::align::Alignment;
use crate::blobs::Blobs;
use crate::crossing::{Crossing, Source, Thread, Touch};
use crate::text;
use crate::versions::{Version, Versions};

/// Of a longer span, only the start is followed.
const MOST_LINES: usize = 400;
const MOST_STEPS: usize = 1000;

/// What one commit did to a span.
#[derive(Clone, Serialize, Deserialize)]
pub struct Revision {
    pub hash: String,
    /// How many lines the commit added to the span's file and removed from it.
    pub edited: usize,
    pub touches: Vec<Touch>,
}

pub struct Tracer<'a, 'log> {
    versions: &'a mut Versions<'log>,
    blobs: &'a mut Blobs,
    waiting: BTreeMap<Version, Vec<Thread>>,
    pub revisions: Vec<Revision>,
}

impl<'a, 'log> Tracer<'a, 'log> {
    pub fn new(versions: &'a mut Versions<'log>, blobs: &'a mut Blobs) -> Self {
        Tracer { versions, blobs, waiting: BTreeMap::new(), revisions: Vec::new() }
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
            self.cross(version, threads)?;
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

    fn cross(&mut self, version: Version, threads: Vec<Thread>) -> io::Result<()> {
        let entry = &self.versions.log.entries[version.commit];
        if self.versions.log.is_cut_off(entry) {
            return Ok(());
        }
        let new = self.blobs.get(version.blob)?;
        let parents = self.versions.parents(version);
        let parents: Vec<_> = parents.into_iter().map(|blob| Source { path: version.path, blob }).collect();
        let Crossing { passed, touches, edited } = if entry.is_merge() {
            let one_side_lacks_it = parents.len() < usize::from(entry.parents);
            let namesakes = if one_side_lacks_it { self.versions.namesakes(version) } else { Vec::new() };
            Crossing::merge(self.blobs, &new, &parents, &namesakes, threads)?
        } else {
            let parent = parents.first().copied();
            Crossing::commit(self.blobs, &new, parent, || self.versions.donors(version), threads)?
        };
        for (Source { path, blob }, thread) in passed {
            if let Some(older) = self.versions.find(path, blob, version.commit + 1) {
                self.waiting.entry(older).or_default().push(thread);
            }
        }
        if !touches.is_empty() {
            self.revisions.push(Revision { hash: entry.hash.clone(), edited, touches });
        }
        Ok(())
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
        let old = whole.map(|at| at + line).or_else(|| alignment.origin(line).likeliest())?;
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
