//! Follows all the spans of a question at once, and remembers what it found for each.

use std::io;
use std::path::Path;

use inquest_git::{Deadline, work_tree_root};
use xxhash_rust::xxh3::xxh3_64;

use super::lineage::{Follower, Revision};
use super::versions::Versions;
use crate::blobs::Blobs;
use crate::index::Log;
use crate::work_tree::WorkTree;
use crate::{Error, Span, cache, parallel};

pub const MOST_SPANS: usize = 24;
/// A span's file is chosen by its hash, so the cache never has more files than this.
const CACHE_SLOTS: u64 = 1024;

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
    tree: &WorkTree,
    log: &Log,
    spans: &[Span],
    cache_dir: &Path,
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
    let job = Job { tree, log, cache_dir, deadline };
    let results = parallel::map(&files, |blobs, file| {
        let mut versions = Versions::new(log);
        file.iter().map(|&at| (at, job.follow_cached(&spans[at], &mut versions, blobs))).collect::<Vec<_>>()
    })?;
    let mut followed = Followed { revisions: vec![Vec::new(); spans.len()], shortfalls: Vec::new() };
    for (at, (revisions, shortfall)) in results.into_iter().flatten() {
        followed.revisions[at] = revisions;
        followed.shortfalls.extend(shortfall);
    }
    Ok(followed)
}

struct Job<'a> {
    tree: &'a WorkTree,
    log: &'a Log,
    cache_dir: &'a Path,
    deadline: &'a Deadline,
}

impl Job<'_> {
    fn follow_cached(
        &self,
        span: &Span,
        versions: &mut Versions,
        blobs: &mut Option<Blobs>,
    ) -> (Vec<Revision>, Option<Shortfall>) {
        let path = format!("{}{}", self.tree.prefix, span.path);
        let Some(path_id) = self.log.paths.iter().position(|known| *known == path).map(|id| id as u32) else {
            return (Vec::new(), self.log.complete.then(|| self.not_committed(span)));
        };
        let key = self.key(span, path_id);
        let slot = self.cache_dir.join(format!("{:03x}", key % CACHE_SLOTS));
        if let Some((_, revisions)) = cache::load::<(u64, _)>(&slot).filter(|(stored, _)| *stored == key) {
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
            // Without the cache, the next question is only slower.
            let _ = cache::store(&slot, &(key, &revisions));
        }
        (revisions, shortfall)
    }

    /// The cache key: a hash of the span and of its file's commits, so commits to other files leave it valid.
    fn key(&self, span: &Span, path: u32) -> u64 {
        let commits =
            self.log.entries.iter().filter(|entry| entry.changes.iter().any(|change| change.path == path));
        let mut name = format!("{:?} {} {} {}", self.tree.shallow, span.path, span.start_line, span.content);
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
            None => blobs.insert(Blobs::open(&self.tree.top, self.deadline).map_err(io::Error::other)?),
        };
        let Some((blob, _)) = blobs.file(&self.tree.head, &self.log.paths[path as usize])? else {
            return Ok(false);
        };
        let Some(head) = versions.find(path, blob, 0) else { return Ok(true) };
        let mut follower = Follower::new(versions, blobs);
        let outcome = follower.follow(head, &span.content, span.start_line, self.deadline);
        *revisions = follower.revisions;
        outcome.map(|()| true)
    }

    fn not_committed(&self, span: &Span) -> Shortfall {
        let root = self.tree.top.join(&self.tree.prefix);
        let own_top = work_tree_root(&root.join(&span.path)).filter(|top| *top != self.tree.top);
        match own_top.as_deref().and_then(|top| top.strip_prefix(&root).ok()) {
            Some(folder) => Shortfall::Nested(folder.display().to_string()),
            None => Shortfall::Uncommitted(span.path.clone()),
        }
    }
}
