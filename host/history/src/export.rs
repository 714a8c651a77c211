//! Writes a history as an archive, which holds nothing of a file that the index would not.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use inquest_commits::archive::{About, Block, Item, Packed, SymbolsByFile, TableWriter};
use inquest_commits::index::{Entry, Log};
use inquest_commits::patch::FilePatch;
use inquest_commits::{BlobId, Blobs, Deadline, Error, FileVersions, Source, all_lists, has_readable_patch};

use crate::clock::for_git;
use crate::history::History;
use crate::index::log_of;
use crate::parallel;
use crate::source::{Git, RAW_DIFF, unreadable};

/// Commits read by one git.
const BATCH: usize = 200;
/// Of the tags that HEAD does not reach, git is asked about this many.
const MOST_FORKS: usize = 1_000;

/// Decides what others may see.
pub trait Masking: Sync {
    /// `None` for a file to leave out. Its lines keep their numbers.
    fn file(&self, path: &str, bytes: &[u8]) -> Option<String>;
    fn text(&self, text: &str) -> String;
}

/// How a version of a file is stored, if not as it is.
enum Altered {
    LeftOut,
    /// The lines that differ, by their numbers.
    Lines(HashMap<usize, String>),
}

/// The versions of one file.
#[derive(Default)]
struct PackedVersions {
    blocks: Vec<(Vec<BlobId>, Packed)>,
    altered: Vec<(BlobId, Altered)>,
}

pub struct Export<'a> {
    git: Git<'a>,
    masking: &'a dyn Masking,
    deadline: &'a Deadline,
}

impl<'a> Export<'a> {
    /// The error is a sentence that says why there is no history to write.
    pub fn new(
        history: &'a History,
        masking: &'a dyn Masking,
        deadline: &'a Deadline,
    ) -> Result<Self, String> {
        let git = history.git(deadline)?;
        // Commits say much about the folders that were not asked for.
        if !git.tree.prefix.is_empty() {
            return Err("This bundle is of one folder of a repository, so it holds no history.".to_owned());
        }
        Ok(Self { git, masking, deadline })
    }

    pub fn head(&self) -> &str {
        &self.git.tree.head
    }

    /// The newest first.
    pub fn commits(&self) -> Result<Vec<String>, Error> {
        Ok(self.git.log(self.deadline)?.entries.iter().map(|entry| entry.hash.clone()).collect())
    }

    pub fn write(&self, output: impl Write, symbols: &[(String, SymbolsByFile)]) -> Result<(), Error> {
        // The stored index has the words of the messages before they were masked, and the paths of other branches.
        let mask = |message: &str| self.masking.text(message);
        let log =
            log_of(&self.git.tree, &self.commits()?, &mask, &for_git(self.deadline)).map_err(unreadable)?;
        let mut table = TableWriter::new(output);
        add(&mut table, Item::About, &self.about(&log)?)?;
        table.add([Item::Log], &Packed::plain(&log).map_err(unwritable)?).map_err(unwritable)?;
        for (hash, of_files) in symbols {
            add(&mut table, Item::Symbols(hash), of_files)?;
        }
        let at_head = self.files_at_head()?;
        for (path, id) in &at_head {
            add(&mut table, Item::AtHead(path), id)?;
        }
        let altered = self.write_versions(&log, &at_head, &mut table)?;
        for entries in log.entries.chunks(BATCH) {
            self.write_commits(&log, entries, &altered, &mut table)?;
        }
        if self.deadline.passed() {
            return Err(Error::Cancelled);
        }
        table.finish().map_err(unwritable)
    }

    fn about(&self, log: &Log) -> Result<About, Error> {
        let mut tags = self.git.tags(self.deadline)?;
        tags.sort();
        let unreached = tags.iter().filter(|(_, commit)| log.with_hash(commit).is_none());
        let fork = |(name, commit): &(String, String)| {
            // It fails for a tag that shares no commit with HEAD.
            let shared = self.git.lines(&["merge-base", "--all", self.head(), commit], self.deadline);
            (name.clone(), shared.unwrap_or_default())
        };
        let branch = self.git.run(&["symbolic-ref", "--quiet", "--short", "HEAD"], self.deadline);
        let list = |path: &str| (path.to_owned(), self.masking.text(&self.git.read_list(path)));
        Ok(About {
            checkout: self.git.checkout().clone(),
            branch: branch.ok().map(|name| name.trim().to_owned()),
            forks: unreached.rev().take(MOST_FORKS).map(fork).collect(),
            tags,
            lists: all_lists().map(list).collect(),
        })
    }

    fn files_at_head(&self) -> Result<Vec<(String, BlobId)>, Error> {
        let listed = self.git.run(&["ls-tree", "-r", "-z", self.head()], self.deadline)?;
        let file = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            Some((path.to_owned(), BlobId::parse(about.split_once(" blob ")?.1)?))
        };
        Ok(listed.split('\0').filter_map(file).collect())
    }

    /// Each version is stored with the newest path that had it.
    fn write_versions(
        &self,
        log: &Log,
        at_head: &[(String, BlobId)],
        table: &mut TableWriter<impl Write>,
    ) -> Result<HashMap<BlobId, Altered>, Error> {
        let changes = log.entries.iter().flat_map(|entry| &entry.changes);
        let older =
            changes.flat_map(|it| [it.new, it.old].into_iter().flatten().map(|id| (log.path(it), id)));
        let mut seen = HashSet::new();
        let mut versions = Vec::from_iter(at_head.iter().map(|(path, id)| (path.as_str(), *id)).chain(older));
        versions.retain(|(_, id)| seen.insert(*id));
        versions.sort_by_key(|(path, _)| *path);
        let files = Vec::from_iter(versions.chunk_by(|a, b| a.0 == b.0));

        let mut altered = HashMap::new();
        for packed in
            parallel::map(&files, |blobs, file| self.pack_versions(blobs, file)).map_err(unreadable)?
        {
            let packed = packed?;
            for (ids, block) in packed.blocks {
                table.add(ids.into_iter().map(Item::Blob), &block).map_err(unwritable)?;
            }
            altered.extend(packed.altered);
        }
        Ok(altered)
    }

    fn pack_versions(
        &self,
        blobs: &mut Option<Blobs>,
        versions: &[(&str, BlobId)],
    ) -> Result<PackedVersions, Error> {
        let blobs = match blobs {
            Some(blobs) => blobs,
            None => blobs.insert(self.git.blobs(self.deadline)?),
        };
        let mut packed = PackedVersions::default();
        let mut blocks = vec![Block::default()];
        for &(path, id) in versions {
            let bytes = match blobs.bytes(id) {
                Ok(bytes) => bytes,
                // A partial clone lacks it, and a reader says so when it comes to that.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    packed.altered.push((id, Altered::LeftOut));
                    continue;
                }
                Err(error) => {
                    return Err(Error::unreadable(format!("git stopped while reading {path} ({error}).")));
                }
            };
            let text = if bytes.trim_ascii().is_empty() {
                Some(String::new())
            } else {
                self.masking.file(path, &bytes)
            };
            packed.altered.extend(alteration(&bytes, text.as_deref()).map(|how| (id, how)));
            let mut block = blocks.pop_if(|block| !block.is_full()).unwrap_or_default();
            // What stands for a file that is left out reads as binary, and differs from one version to the next.
            block.add(id, text.unwrap_or_else(|| format!("\0\0\0{id}")));
            blocks.push(block);
        }
        for block in blocks {
            packed.blocks.push((block.ids(), Packed::small(&block).map_err(unwritable)?));
        }
        Ok(packed)
    }

    fn write_commits(
        &self,
        log: &Log,
        entries: &[Entry],
        altered: &HashMap<BlobId, Altered>,
        table: &mut TableWriter<impl Write>,
    ) -> Result<(), Error> {
        let hashes = Vec::from_iter(entries.iter().map(|entry| entry.hash.as_str()));
        let readable = entries.iter().filter(|entry| has_readable_patch(log, entry));
        let messages = self.git.messages(&hashes, self.deadline);
        let mut patches =
            self.git.patches(&Vec::from_iter(readable.map(|entry| entry.hash.as_str())), self.deadline);
        let mut changes = self.changes(log, entries)?;
        for entry in entries {
            let hash = &entry.hash;
            let unread = || Error::unreadable(format!("git did not give the message of {hash}. Try again."));
            add(table, Item::Message(hash), &self.masking.text(messages.get(hash).ok_or_else(unread)?))?;
            add(table, Item::Changes(hash), &changes.remove(hash).unwrap_or_default())?;
            let mut patch = patches.remove(hash).unwrap_or_default();
            patch.retain_mut(|file| mask_patch(file, log, entry, altered).is_some());
            add(table, Item::Patch(hash), &patch)?;
        }
        Ok(())
    }

    /// By hash, against each commit's first parent. The index has only part of that for a merge.
    fn changes(&self, log: &Log, entries: &[Entry]) -> Result<HashMap<String, Vec<FileVersions>>, Error> {
        let line = |entry: &Entry| match entry.parents.first().and_then(|&id| log.with_id(id)) {
            Some(parent) => format!("{} {}\n", entry.hash, log.entries[parent].hash),
            None => format!("{}\n", entry.hash),
        };
        let (top, input) = (&self.git.tree.top, String::from_iter(entries.iter().map(line)));
        let output = inquest_git::output(
            top,
            &[&RAW_DIFF[..], &["--stdin"]].concat(),
            &input,
            &for_git(self.deadline),
        );
        let printed = output.and_then(|output| output.text(top)).map_err(unreadable)?;

        let mut changes = HashMap::<_, Vec<_>>::new();
        let mut commit = "";
        let mut fields = printed.split('\0');
        while let Some(field) = fields.next() {
            if field.starts_with(':') {
                let file = self.git.file_versions(field, fields.next().unwrap_or_default());
                changes.entry(commit.to_owned()).or_default().extend(file);
            } else {
                commit = field.trim();
            }
        }
        Ok(changes)
    }
}

fn alteration(bytes: &[u8], stored: Option<&str>) -> Option<Altered> {
    let Some(stored) = stored else { return Some(Altered::LeftOut) };
    let original = String::from_utf8_lossy(bytes);
    if original == stored {
        return None;
    }
    if original.lines().count() != stored.lines().count() {
        return Some(Altered::LeftOut);
    }
    let differing =
        (1..).zip(original.lines().zip(stored.lines())).filter(|(_, (original, stored))| original != stored);
    Some(Altered::Lines(differing.map(|(number, (_, stored))| (number, stored.to_owned())).collect()))
}

/// Takes each line from the masked version of its file, since a hunk may hold only the middle of a key.
/// `None` if the patch has to be left out.
fn mask_patch(
    file: &mut FilePatch,
    log: &Log,
    entry: &Entry,
    altered: &HashMap<BlobId, Altered>,
) -> Option<()> {
    let change_of = |path: &str| entry.changes.iter().find(|change| log.path(change) == path);
    for (mark, path) in [('-', &file.old_path), ('+', &file.new_path)] {
        let Some(path) = path else { continue };
        let change = change_of(path)?;
        let masked_lines = match altered.get(&if mark == '-' { change.old } else { change.new }?) {
            None => continue,
            Some(Altered::LeftOut) => return None,
            Some(Altered::Lines(lines)) => lines,
        };
        for hunk in &mut file.hunks {
            let start = if mark == '-' { hunk.old_start } else { hunk.new_start };
            for (number, (_, line)) in (start..).zip(hunk.lines.iter_mut().filter(|(own, _)| *own == mark)) {
                if let Some(masked) = masked_lines.get(&number) {
                    line.clone_from(masked);
                }
            }
        }
    }
    // A user's settings can make git add lines of context, which were not masked here.
    let has_context = file.lines_marked(' ').next().is_some();
    (!has_context).then_some(())
}

fn add(table: &mut TableWriter<impl Write>, name: Item, value: &impl serde::Serialize) -> Result<(), Error> {
    Packed::small(value).and_then(|packed| table.add([name], &packed)).map_err(unwritable)
}

fn unwritable(error: io::Error) -> Error {
    Error::unreadable(format!("the history cannot be written ({error}). Check the free space."))
}
