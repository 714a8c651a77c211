//! Follows all the spans of a question at once, and remembers what it found for each.

use std::io;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::lineage::Follower;
use super::versions::Versions;
use crate::blobs::Blobs;
use crate::index::Log;
use crate::revision::Revision;
use crate::source::Source;
use crate::{Deadline, Error, Span};

pub const MOST_SPANS: usize = 24;

pub struct Followed {
    /// One list for each span.
    pub revisions: Vec<Vec<Revision>>,
    pub shortfalls: Vec<Shortfall>,
}

/// Why a span was not followed back to the commit that first wrote it.
#[derive(PartialEq, Eq, Hash)]
pub enum Shortfall {
    OutOfTime,
    /// The clone lacks an older version of the file.
    Unreadable,
    Uncommitted(String),
    /// The file is in this folder, which is a repository of its own.
    Nested(String),
}

pub fn follow(
    source: &dyn Source,
    log: &Log,
    spans: &[Span],
    deadline: &Deadline,
) -> Result<Followed, Error> {
    // Spans of one file share the versions that are read.
    let mut files: Vec<Vec<usize>> = Vec::new();
    for (at, span) in spans.iter().enumerate().take(MOST_SPANS) {
        match files.iter_mut().find(|file| spans[file[0]].path == span.path) {
            Some(file) => file.push(at),
            None => files.push(vec![at]),
        }
    }
    let job = Job { source, log, deadline };
    let results = Vec::from_iter(files.iter().map(|_| OnceLock::new()));
    source.run_jobs(files.len(), &|blobs, number| {
        let mut versions = Versions::new(log);
        let of_span = |&at: &usize| (at, job.follow_cached(&spans[at], &mut versions, blobs));
        results[number].get_or_init(|| Vec::from_iter(files[number].iter().map(of_span)));
    })?;
    let mut followed = Followed { revisions: vec![Vec::new(); spans.len()], shortfalls: Vec::new() };
    for (at, (revisions, shortfall)) in results.into_iter().filter_map(OnceLock::into_inner).flatten() {
        followed.revisions[at] = revisions;
        followed.shortfalls.extend(shortfall);
    }
    Ok(followed)
}

struct Job<'a> {
    source: &'a dyn Source,
    log: &'a Log,
    deadline: &'a Deadline,
}

impl Job<'_> {
    fn follow_cached(
        &self,
        span: &Span,
        versions: &mut Versions,
        blobs: &mut Option<Blobs>,
    ) -> (Vec<Revision>, Option<Shortfall>) {
        let path = self.source.checkout().whole_path(&span.path);
        let Some(path_id) = self.log.paths.iter().position(|known| *known == path).map(|id| id as u32) else {
            return (Vec::new(), self.log.complete.then(|| self.not_committed(span)));
        };
        let key = self.key(span, path_id);
        if let Some(revisions) = self.source.remembered_lines(key) {
            return (revisions, None);
        }
        let mut revisions = Vec::new();
        let shortfall = match self.follow_uncached(span, path_id, versions, blobs, &mut revisions) {
            Ok(true) => None,
            Ok(false) => Some(self.not_committed(span)),
            Err(_) if self.deadline.passed() => Some(Shortfall::OutOfTime),
            Err(_) => {
                *blobs = None;
                Some(Shortfall::Unreadable)
            }
        };
        if shortfall.is_none() && self.log.complete {
            self.source.remember_lines(key, &revisions);
        }
        (revisions, shortfall)
    }

    /// The cache key: a hash of the span and of its file's commits, so commits to other files leave it valid.
    fn key(&self, span: &Span, path: u32) -> u64 {
        let commits =
            self.log.entries.iter().filter(|entry| entry.changes.iter().any(|change| change.path == path));
        let mut name = format!(
            "{:?} {} {} {}",
            self.source.checkout().shallow,
            span.path,
            span.start_line,
            span.content
        );
        name.extend(commits.map(|entry| entry.hash.as_str()));
        xxh3_64(name.as_bytes())
    }

    /// Returns whether HEAD has the file. After a failure, `revisions` holds what was found until then.
    fn follow_uncached(
        &self,
        span: &Span,
        path: u32,
        versions: &mut Versions,
        blobs: &mut Option<Blobs>,
        revisions: &mut Vec<Revision>,
    ) -> io::Result<bool> {
        let blobs = match blobs {
            Some(blobs) => blobs,
            None => blobs.insert(self.source.blobs(self.deadline).map_err(io::Error::other)?),
        };
        let Some(blob) = blobs.at_head(&self.log.paths[path as usize])? else {
            return Ok(false);
        };
        let Some(head) = versions.find(path, blob, 0) else { return Ok(true) };
        let mut follower = Follower::new(versions, blobs);
        let outcome = follower.follow(head, &span.content, span.start_line, self.deadline);
        *revisions = follower.revisions;
        outcome.map(|()| true)
    }

    fn not_committed(&self, span: &Span) -> Shortfall {
        let nested = self.source.nested_repository(&span.path);
        nested.map_or_else(|| Shortfall::Uncommitted(span.path.clone()), Shortfall::Nested)
    }
}
