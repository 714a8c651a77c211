//! Where a repository's files are on this host, and the lock on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_store::{FileLock, Repository};

const BETWEEN_TRIES: Duration = Duration::from_millis(25);

#[derive(Clone)]
pub(crate) struct Files {
    /// The user's folder, or the clone.
    pub root: PathBuf,
    /// Holds everything that is made from the repository.
    pub data_dir: PathBuf,
}

impl Files {
    pub fn of(repository: &Repository, home: &Path) -> Self {
        let data_dir = home.join("repos").join(folder_name(&repository.identity));
        let root = if repository.is_remote {
            data_dir.join("checkout")
        } else {
            PathBuf::from(&repository.location)
        };
        Self { root, data_dir }
    }

    /// The files of another work tree of the same repository, which hold nearly the same. It is the first of which
    /// `part` exists. `None` if this one has that part already.
    pub fn to_start_from(&self, part: fn(&Self) -> PathBuf) -> Option<Self> {
        if part(self).exists() {
            return None;
        }
        let files_of = |root: PathBuf| Self {
            data_dir: self.data_dir.with_file_name(folder_name(&root.to_string_lossy())),
            root,
        };
        inquest_git::in_other_work_trees(&self.root)
            .into_iter()
            .map(files_of)
            .find(|other| part(other).exists())
    }

    pub fn index_dir(&self) -> PathBuf {
        self.data_dir.join("index")
    }

    pub fn history_dir(&self) -> PathBuf {
        self.data_dir.join("history")
    }

    pub fn revisions_dir(&self) -> PathBuf {
        self.data_dir.join("revisions")
    }

    pub fn forge_dir(&self) -> PathBuf {
        self.data_dir.join("forge")
    }

    pub fn vectors_dir(&self) -> PathBuf {
        self.data_dir.join("vectors")
    }

    /// Its holder alone fetches the repository, records a commit for it or deletes its files.
    pub fn try_lock(&self) -> Result<Option<FileLock>> {
        Ok(FileLock::try_take(&self.data_dir.with_extension("lock"))?)
    }

    pub async fn lock(&self) -> Result<FileLock> {
        loop {
            if let Some(lock) = self.try_lock()? {
                return Ok(lock);
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    /// The commit that a clone's index is of. It is empty while the index moves to another commit.
    pub fn indexed_commit(&self) -> Option<String> {
        let text = fs::read_to_string(self.commit_file()).ok()?;
        Some(text.lines().next()?.to_owned())
    }

    pub fn set_indexed_commit(&self, commit: &str) -> Result<()> {
        let file = self.commit_file();
        let draft = file.with_extension("new");
        let written = fs::write(&draft, format!("{commit}\n")).and_then(|()| fs::rename(&draft, &file));
        written.with_context(|| format!("cannot write {}; check the free space there", file.display()))
    }

    fn commit_file(&self) -> PathBuf {
        self.data_dir.join("indexed-commit")
    }

    /// Gives all that was made from a folder to its new place, unless that has files of its own.
    pub fn move_to(&self, new: &Self) -> Result<()> {
        if !new.data_dir.exists() && fs::rename(&self.data_dir, &new.data_dir).is_ok() {
            return Ok(());
        }
        self.delete()
    }

    /// Deletes all that was made from the repository. A folder of the user's is never touched.
    pub fn delete(&self) -> Result<()> {
        let folder = &self.data_dir;
        // A writer that has just been stopped may add a last file.
        match fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder)) {
            Err(error) if folder.exists() => {
                Err(error).with_context(|| format!("cannot delete {}; delete it yourself", folder.display()))
            }
            _ => Ok(()),
        }
    }
}

fn folder_name(identity: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
}
