//! Gives a reader what it asks for, from an archive.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use super::items::{About, Item, SymbolsByFile};
use super::revisions::{first_parents, reached_from, resolve};
use super::table::{RandomAccess, Table, damaged};
use super::versions::StoredVersions;
use crate::blobs::{BlobId, Blobs};
use crate::index::Log;
use crate::patch::FilePatch;
use crate::source::{Checkout, FileVersions, Source};
use crate::{Deadline, Error};

pub struct Archive {
    table: Table,
    about: About,
    log: OnceLock<Arc<Log>>,
}

impl Archive {
    pub fn open(file: Arc<dyn RandomAccess>) -> Result<Archive, Error> {
        let table = Table::open(file).map_err(unreadable)?;
        Ok(Archive { about: required(&table, &Item::About)?, table, log: OnceLock::new() })
    }

    /// `None` unless its files were parsed when the archive was written.
    pub fn symbols(&self, commit: &str) -> Option<SymbolsByFile> {
        self.table.get(&Item::Symbols(commit)).ok()?
    }

    fn index(&self) -> Result<&Arc<Log>, Error> {
        if let Some(log) = self.log.get() {
            return Ok(log);
        }
        let log = required(&self.table, &Item::Log)?;
        Ok(self.log.get_or_init(|| Arc::new(log)))
    }

    fn place_of(&self, hash: &str) -> Result<usize, Error> {
        self.index()?.with_hash(hash).ok_or_else(of_another_branch)
    }

    /// The commits of the index that a commit reaches. It may be that of a tag on another branch.
    fn reached_by(&self, hash: &str) -> Result<Vec<bool>, Error> {
        let log = self.index()?;
        if let Some(commit) = log.with_hash(hash) {
            return Ok(reached_from(log, &[commit]));
        }
        let (tag, _) =
            self.about.tags.iter().find(|(_, commit)| commit == hash).ok_or_else(of_another_branch)?;
        Ok(reached_from(log, &self.forks_of(tag, log)))
    }

    fn forks_of(&self, tag: &str, log: &Log) -> Vec<usize> {
        let forks = self.about.forks.iter().filter(|(name, _)| name == tag).flat_map(|(_, forks)| forks);
        forks.filter_map(|hash| log.with_hash(hash)).collect()
    }

    fn by_hash<'a, T: DeserializeOwned>(
        &self,
        hashes: &[&'a str],
        item: fn(&'a str) -> Item<'a>,
    ) -> HashMap<String, T> {
        let read = |&hash: &&'a str| Some((hash.to_owned(), self.table.get(&item(hash)).ok()??));
        hashes.iter().filter_map(read).collect()
    }

    /// What a line of commits changed in all. Each is the first parent of the one before it.
    fn changed_along(&self, line: &[usize]) -> Result<BTreeMap<String, [Option<BlobId>; 2]>, Error> {
        let mut files = BTreeMap::new();
        for &commit in line {
            let hash = &self.index()?.entries[commit].hash;
            for (path, old, new) in required::<Vec<FileVersions>>(&self.table, &Item::Changes(hash))? {
                files.entry(path).or_insert([old, new])[0] = old;
            }
        }
        Ok(files)
    }
}

impl Source for &Archive {
    fn checkout(&self) -> &Checkout {
        &self.about.checkout
    }

    fn log(&self, _: &Deadline) -> Result<Arc<Log>, Error> {
        self.index().cloned()
    }

    fn log_of(&self, _: &[String], _: &Deadline) -> Result<Log, Error> {
        Err(of_another_branch())
    }

    fn read_list(&self, path: &str) -> String {
        let list = self.about.lists.iter().find(|(own_path, _)| own_path == path);
        list.map(|(_, text)| text.clone()).unwrap_or_default()
    }

    fn resolve(&self, name: &str, _: &Deadline) -> Result<Option<String>, Error> {
        Ok(resolve(&self.about, self.index()?, name))
    }

    fn tags(&self, _: &Deadline) -> Result<Vec<(String, String)>, Error> {
        Ok(self.about.tags.clone())
    }

    fn tags_containing(&self, commit: &str, tags: &[&str], _: &Deadline) -> Result<Vec<String>, Error> {
        let (log, commit) = (self.index()?, self.place_of(commit)?);
        let containing = tags.iter().filter(|tag| reached_from(log, &self.forks_of(tag, log))[commit]);
        Ok(containing.map(|tag| (*tag).to_owned()).collect())
    }

    fn reached(&self, tip: &str, excluded: Option<&str>, _: &Deadline) -> Result<Vec<String>, Error> {
        let log = self.index()?;
        let of_tip = reached_from(log, &[self.place_of(tip)?]);
        let of_excluded = excluded.map(|hash| self.reached_by(hash)).transpose()?.unwrap_or_default();
        let wanted =
            (0..of_tip.len()).filter(|&commit| of_tip[commit] && of_excluded.get(commit) != Some(&true));
        Ok(wanted.map(|commit| log.entries[commit].hash.clone()).collect())
    }

    fn shared_commit(&self, one: &str, other: &str, _: &Deadline) -> Result<Option<String>, Error> {
        let entries = &self.index()?.entries;
        let (of_one, of_other) = (self.reached_by(one)?, self.reached_by(other)?);
        let shared = Vec::from_iter(
            (0..entries.len()).filter(|&at| of_one[at] && of_other[at]).map(|at| &entries[at]),
        );
        // Clocks can put a parent ahead of its child.
        let log = self.index()?;
        let parents = shared.iter().flat_map(|entry| &entry.parents).filter_map(|&id| log.with_id(id));
        let parents: HashSet<&str> = parents.map(|at| entries[at].hash.as_str()).collect();
        Ok(shared.iter().map(|entry| &entry.hash).find(|hash| !parents.contains(hash.as_str())).cloned())
    }

    fn messages(&self, hashes: &[&str], _: &Deadline) -> HashMap<String, String> {
        self.by_hash(hashes, Item::Message)
    }

    fn patches(&self, hashes: &[&str], _: &Deadline) -> HashMap<String, Vec<FilePatch>> {
        self.by_hash(hashes, Item::Patch)
    }

    /// Both commits are followed back along first parents, to where their lines meet.
    fn changed_files(&self, base: Option<&str>, tip: &str, _: &Deadline) -> Result<Vec<FileVersions>, Error> {
        let log = self.index()?;
        let line_of = |hash| Ok::<_, Error>(Vec::from_iter(first_parents(log, self.place_of(hash)?)));
        let mut to_tip = line_of(tip)?;
        let mut to_base = base.map(line_of).transpose()?.unwrap_or_default();
        while to_tip.last().is_some_and(|oldest| Some(oldest) == to_base.last()) {
            to_tip.pop();
            to_base.pop();
        }
        let mut files = self.changed_along(&to_tip)?;
        for (path, [where_they_meet, in_base]) in self.changed_along(&to_base)? {
            files.entry(path).or_insert([in_base, where_they_meet])[0] = in_base;
        }
        Ok(files
            .into_iter()
            .filter(|(_, [old, new])| old != new)
            .map(|(path, [old, new])| (path, old, new))
            .collect())
    }

    fn blobs(&self, _: &Deadline) -> Result<Blobs, Error> {
        Ok(Blobs::new(StoredVersions::new(self.table.clone())))
    }
}

fn required<T: DeserializeOwned>(table: &Table, name: &Item) -> Result<T, Error> {
    table.get(name).and_then(|value| value.ok_or_else(damaged)).map_err(unreadable)
}

fn unreadable(error: io::Error) -> Error {
    Error::unreadable(format!("the bundle's copy cannot be read ({error}). Build the edge again."))
}

fn of_another_branch() -> Error {
    Error::unreadable(
        "that is on another branch, and a bundle holds only the one that it was built from.".to_owned(),
    )
}
