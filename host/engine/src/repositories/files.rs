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
        let key = xxhash_rust::xxh3::xxh3_64(repository.identity.as_bytes());
        let data_dir = home.join("repos").join(format!("{key:016x}"));
        let root = if repository.is_remote {
            data_dir.join("checkout")
        } else {
            PathBuf::from(&repository.location)
        };
        Self { root, data_dir }
    }

    pub fn index_dir(&self) -> PathBuf {
        self.data_dir.join("index")
    }

    pub fn history_dir(&self) -> PathBuf {
        self.data_dir.join("history")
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
