//! Compares a repository with its manifest, reading only the files whose stamps leave doubt.

use std::path::Path;

use inquest_search::store::manifest::{IndexedFile, Manifest, SkippedFile, Version};
use xxhash_rust::xxh3::xxh3_64;

use super::options::RefreshOptions;
use crate::files::secrets::Secrets;
use crate::files::skip::{self, Skip};
use crate::files::{self, found::Found};

#[derive(Default)]
pub struct Plan {
    /// The manifest without the files that are gone or must be read.
    pub kept: Manifest,
    pub to_read: Vec<Found>,
    /// Whether a file was touched and is the same, so that `kept` has a newer stamp for it.
    pub restamped: bool,
    /// Whether anything is gone, or newly skipped.
    differs: bool,
}

/// How a file compares with what the manifest has of it.
enum Verdict {
    /// Its content is the same. The version has its stamp as it is now.
    Unchanged(Version),
    MustRead,
    Skipped(Skip),
}

impl Plan {
    pub fn new(
        root: &Path,
        secrets: Secrets,
        earlier: Option<&Manifest>,
        all: Vec<Found>,
        options: &RefreshOptions,
    ) -> Plan {
        let none = Manifest::default();
        let earlier = earlier.unwrap_or(&none);
        let mut plan = Plan::default();
        plan.kept.chunker_id.clone_from(&earlier.chunker_id);
        plan.kept.pack_ids.clone_from(options.pack_ids);
        plan.kept.secrets = secrets;
        plan.kept.segments.clone_from(&earlier.segments);
        // All three lists are sorted by path.
        let mut files = earlier.files.iter().peekable();
        let mut skipped = earlier.skipped.iter().peekable();
        for found in all {
            while files.next_if(|file| file.path < found.path).is_some() {}
            while skipped.next_if(|file| file.path < found.path).is_some() {}
            let indexed = files.next_if(|file| file.path == found.path);
            let passed_over = skipped.next_if(|file| file.path == found.path);
            let has_failed = passed_over.is_some_and(|file| matches!(file.reason, Skip::Chunker(_)));
            let passed_over = passed_over.filter(|_| !(has_failed && options.retry_failed_files));
            let has_same_pack = |file: &&IndexedFile| {
                earlier.pack_ids.get(&file.language) == options.pack_ids.get(&file.language)
            };
            let indexed = indexed.filter(has_same_pack);
            plan.place(root, found, indexed, passed_over);
        }
        plan.differs |=
            plan.kept.files.len() != earlier.files.len() || plan.kept.skipped.len() != earlier.skipped.len();
        plan
    }

    pub fn is_current(&self) -> bool {
        !self.differs && self.to_read.is_empty()
    }

    fn place(
        &mut self,
        root: &Path,
        found: Found,
        indexed: Option<&IndexedFile>,
        skipped: Option<&SkippedFile>,
    ) {
        let known = indexed.map(|file| file.version).or(skipped.and_then(|file| file.version));
        let is_new = indexed.is_none() && skipped.is_none();
        match self.judge(root, &found, known, is_new) {
            Verdict::Unchanged(version) => {
                self.kept.files.extend(indexed.map(|file| IndexedFile { version, ..file.clone() }));
                self.kept
                    .skipped
                    .extend(skipped.map(|file| SkippedFile { version: Some(version), ..file.clone() }));
            }
            Verdict::MustRead => self.to_read.push(found),
            Verdict::Skipped(reason) => {
                self.differs |= skipped.is_none_or(|file| file.reason != reason);
                self.kept.skipped.push(SkippedFile { path: found.path, version: None, reason });
            }
        }
    }

    fn judge(&mut self, root: &Path, found: &Found, known: Option<Version>, is_new: bool) -> Verdict {
        if let Some(known) = known.filter(|known| found.stamp.is_some() && known.stamp == found.stamp) {
            return Verdict::Unchanged(known);
        }
        if let Some(reason) =
            found.skip.clone().or_else(|| skip::file(&found.path, found.size, self.kept.secrets))
        {
            return Verdict::Skipped(reason);
        }
        if is_new {
            return Verdict::MustRead;
        }
        let hash = match files::read(root, &found.path) {
            Ok(bytes) => xxh3_64(&bytes),
            Err(reason) => return Verdict::Skipped(reason),
        };
        if known.is_none_or(|known| known.hash != hash) {
            return Verdict::MustRead;
        }
        self.restamped |= found.stamp.is_some();
        Verdict::Unchanged(Version { stamp: found.stamp, hash })
    }
}

/// How many indexed files were added, edited, removed or cut by a changed pack.
pub fn changed_files(earlier: Option<&Manifest>, now: &Manifest) -> usize {
    let Some(earlier) = earlier else { return now.files.len() };
    let hash_in = |manifest: &Manifest, path: &String| {
        let place = manifest.files.binary_search_by(|file| file.path.cmp(path)).ok()?;
        Some(manifest.files[place].version.hash)
    };
    let removed = earlier.files.iter().filter(|file| hash_in(now, &file.path).is_none());
    let written = now.files.iter().filter(|file| {
        hash_in(earlier, &file.path) != Some(file.version.hash)
            || earlier.pack_ids.get(&file.language) != now.pack_ids.get(&file.language)
    });
    removed.count() + written.count()
}
