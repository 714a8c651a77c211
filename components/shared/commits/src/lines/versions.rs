//! Links each version of a file to the commit that made it and to the versions before it.

use std::collections::HashMap;

use super::effect::Source;
use crate::blobs::BlobId;
use crate::index::{Change, Log};

/// How many commits before a merge are searched for a file's earlier folder.
const SAME_NAME_SEARCH_DEPTH: usize = 2000;

/// A file's content, and the commit that gave it that content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// An index into [`Log::entries`]. It comes first, so that versions sort newest first.
    pub commit: usize,
    pub path: u32,
    pub blob: BlobId,
}

/// A commit that gave a file some content.
struct Maker {
    commit: usize,
    /// What the file held before.
    old: Option<BlobId>,
}

pub struct Versions<'a> {
    pub log: &'a Log,
    /// For the paths asked about so far: the makers of each content, newest first.
    changes: HashMap<u32, HashMap<BlobId, Vec<Maker>>>,
}

impl<'a> Versions<'a> {
    pub fn new(log: &'a Log) -> Versions<'a> {
        Versions { log, changes: HashMap::new() }
    }

    fn makers(&mut self, path: u32, blob: BlobId) -> &[Maker] {
        let by_blob = self.changes.entry(path).or_insert_with(|| {
            let mut by_blob = HashMap::<_, Vec<_>>::new();
            for (commit, entry) in self.log.entries.iter().enumerate() {
                for change in entry.changes.iter().filter(|change| change.path == path) {
                    if let Some(new) = change.new {
                        by_blob.entry(new).or_default().push(Maker { commit, old: change.old });
                    }
                }
            }
            by_blob
        });
        by_blob.get(&blob).map_or(&[], Vec::as_slice)
    }

    /// The newest commit from index `from` on that gave `path` this content. Clocks can put a
    /// parent ahead of its child, so failing that it is the oldest of all.
    pub fn find(&mut self, path: u32, blob: BlobId, from: usize) -> Option<Version> {
        let makers = self.makers(path, blob);
        let maker = makers.iter().find(|maker| maker.commit >= from).or(makers.last())?;
        Some(Version { commit: maker.commit, path, blob })
    }

    /// What the file held in each parent that had it.
    pub fn parents(&mut self, version: Version) -> Vec<BlobId> {
        let makers = self.makers(version.path, version.blob).iter();
        makers.filter(|maker| maker.commit == version.commit).filter_map(|maker| maker.old).collect()
    }

    /// The version before this one, along first parents.
    pub fn previous(&mut self, version: Version) -> Option<Version> {
        let old = *self.parents(version).first()?;
        self.find(version.path, old, version.commit + 1).filter(|older| older.commit > version.commit)
    }

    /// The latest older versions of files that have the same name in other folders.
    pub fn same_name_files(&self, version: Version) -> Vec<Source> {
        let older = self.log.entries[version.commit..].iter().skip(1).take(SAME_NAME_SEARCH_DEPTH);
        let has_same_name = |change: &&Change| {
            change.path != version.path && self.name(change.path) == self.name(version.path)
        };
        let same_name_files = older.flat_map(|entry| &entry.changes).filter(has_same_name);
        same_name_files
            .filter_map(|change| Some(Source { path: change.path, blob: change.new? }))
            .take(4)
            .collect()
    }

    fn name(&self, path: u32) -> &str {
        self.log.paths[path as usize].rsplit('/').next().unwrap_or_default()
    }

    /// The commit's other files that code may have come from, the likeliest first.
    pub fn move_sources(&self, version: Version) -> Vec<Change> {
        let name = |path: u32| self.name(path);
        let extension = |path: u32| name(path).rsplit_once('.').map(|(_, extension)| extension);
        let changes = &self.log.entries[version.commit].changes;
        let related =
            |change: &&Change| change.new.is_none() || extension(change.path) == extension(version.path);
        let mut move_sources: Vec<Change> = changes
            .iter()
            .filter(|c| c.path != version.path && c.old.is_some())
            .filter(related)
            .copied()
            .collect();
        let own_path = self.log.paths[version.path as usize].as_bytes();
        move_sources.sort_by_cached_key(|change| {
            let path = self.log.paths[change.path as usize].bytes();
            let shared = path.zip(own_path).take_while(|(a, b)| a == *b).count();
            let same_name = name(change.path) == name(version.path);
            let same_content = change.old == Some(version.blob);
            let was_deleted = change.new.is_none();
            std::cmp::Reverse((same_content, same_name, was_deleted, shared))
        });
        move_sources
    }
}
