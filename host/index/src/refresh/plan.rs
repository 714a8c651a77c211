//! Compares a repository with its manifest, reading only the files whose stamps leave doubt.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::files::secrets::Secrets;
use crate::files::skip::{self, Skip};
use crate::files::{self, found::Found};
use crate::store::manifest::{IndexedFile, Manifest, SkippedFile, Version};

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

impl Plan {
    pub fn new(
        root: &Path,
        secrets: Secrets,
        earlier: Option<&Manifest>,
        all: Vec<Found>,
        retry_failed_files: bool,
    ) -> Plan {
        let none = Manifest::default();
        let earlier = earlier.unwrap_or(&none);
        let mut plan = Plan::default();
        plan.kept.chunker_id.clone_from(&earlier.chunker_id);
        plan.kept.secrets = secrets;
        plan.kept.segments.clone_from(&earlier.segments);
        // All three lists are sorted by path.
        let (mut files, mut skipped) = (earlier.files.iter().peekable(), earlier.skipped.iter().peekable());
        for found in all {
            while files.next_if(|file| file.path < found.path).is_some() {}
            while skipped.next_if(|file| file.path < found.path).is_some() {}
            let indexed = files.next_if(|file| file.path == found.path);
            let passed_over = skipped.next_if(|file| file.path == found.path);
            let has_failed = passed_over.is_some_and(|file| matches!(file.reason, Skip::Chunker(_)));
            let passed_over = passed_over.filter(|_| !(has_failed && retry_failed_files));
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
        let version = if found.stamp.is_some() && known.is_some_and(|known| known.stamp == found.stamp) {
            Ok(known)
        } else if let Some(reason) =
            found.skip.clone().or_else(|| skip::file(&found.path, found.size, self.kept.secrets))
        {
            Err(reason)
        } else if indexed.is_none() && skipped.is_none() {
            Ok(None)
        } else {
            self.reread(root, &found, known)
        };
        match (version, indexed, skipped) {
            (Err(reason), ..) => {
                self.differs |= skipped.is_none_or(|file| file.reason != reason);
                self.kept.skipped.push(SkippedFile { path: found.path, version: None, reason });
            }
            (Ok(Some(version)), Some(file), _) => {
                self.kept.files.push(IndexedFile { version, ..file.clone() })
            }
            (Ok(version @ Some(_)), _, Some(file)) => {
                self.kept.skipped.push(SkippedFile { version, ..file.clone() })
            }
            (Ok(_), ..) => self.to_read.push(found),
        }
    }

    /// The file's version now, if its content is what it was.
    fn reread(
        &mut self,
        root: &Path,
        found: &Found,
        known: Option<Version>,
    ) -> Result<Option<Version>, Skip> {
        let hash = xxh3_64(&files::read(root, &found.path)?);
        let same = known.is_some_and(|known| known.hash == hash);
        self.restamped |= same && found.stamp.is_some();
        Ok(same.then_some(Version { stamp: found.stamp, hash }))
    }
}

/// How many indexed files were added, edited or removed.
pub fn changed_files(earlier: Option<&Manifest>, now: &Manifest) -> usize {
    let Some(earlier) = earlier else { return now.files.len() };
    let hash_in = |manifest: &Manifest, path: &String| {
        let place = manifest.files.binary_search_by(|file| file.path.cmp(path)).ok()?;
        Some(manifest.files[place].version.hash)
    };
    let removed = earlier.files.iter().filter(|file| hash_in(now, &file.path).is_none());
    let written = now.files.iter().filter(|file| hash_in(earlier, &file.path) != Some(file.version.hash));
    removed.count() + written.count()
}
