//! Finds a model's files in a folder and identifies them by content.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::Error;

pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "onnx/model.onnx";

/// A file changed more recently than this could change again within one tick of the file system's clock.
const SETTLED_SECONDS: u64 = 2;

pub(super) struct ModelFiles {
    pub weights: PathBuf,
    pub tokenizer: PathBuf,
}

impl ModelFiles {
    pub fn find(folder: &Path) -> Result<ModelFiles, Error> {
        if !folder.is_dir() {
            return Err(Error::model(folder, "there is no such folder"));
        }
        let first_of = |names: &[&str]| {
            let found = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
            found.ok_or_else(|| Error::model(folder, format!("it has no {}", names.join(" or "))))
        };
        Ok(ModelFiles { weights: first_of(&["model.onnx", WEIGHTS])?, tokenizer: first_of(&[TOKENIZER])? })
    }

    /// A hash of all of both files, remembered in `hash_cache` for as long as the files are untouched.
    pub fn digest(&self, hash_cache: Option<&Path>) -> Result<u64, Error> {
        let mut both = Xxh3::new();
        for path in [&self.weights, &self.tokenizer] {
            let hash = cached_hash(path, hash_cache, SystemTime::now()).map_err(Error::io("read", path))?;
            both.update(&hash.to_le_bytes());
        }
        Ok(both.digest())
    }
}

/// In seconds since 1970, with a text that differs after any change.
#[cfg(unix)]
fn last_change(_path: &Path, stat: &fs::Metadata) -> (u64, String) {
    use std::os::unix::fs::MetadataExt;
    // `cp -p` keeps the modification time, but nothing can set the change time.
    let stamp = (stat.dev(), stat.ino(), stat.len(), stat.mtime(), stat.ctime(), stat.ctime_nsec());
    (stat.ctime().unsigned_abs(), format!("{stamp:?}"))
}

#[cfg(not(unix))]
fn last_change(path: &Path, stat: &fs::Metadata) -> (u64, String) {
    let modified = stat.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let stamp = (path, stat.len(), modified, stat.created().ok());
    (modified.map_or(u64::MAX, |since| since.as_secs()), format!("{stamp:?}"))
}

fn cached_hash(path: &Path, hash_cache: Option<&Path>, now: SystemTime) -> io::Result<u64> {
    let file = File::open(path)?;
    let stat = file.metadata()?;
    let (changed, stamp) = last_change(path, &stat);
    let now = now.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    let Some(hash_cache) = hash_cache.filter(|_| now.saturating_sub(changed) > SETTLED_SECONDS) else {
        return hash(file);
    };
    let entry = hash_cache.join(format!("{:016x}", xxh3_64(stamp.as_bytes())));
    if let Some(bytes) = fs::read(&entry).ok().and_then(|bytes| bytes.try_into().ok()) {
        return Ok(u64::from_le_bytes(bytes));
    }
    let hash = hash(file)?;
    // A cache that cannot be written only costs time.
    let _ = fs::create_dir_all(hash_cache).and_then(|()| fs::write(&entry, hash.to_le_bytes()));
    Ok(hash)
}

fn hash(file: File) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 18, file);
    let mut hasher = Xxh3::new();
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hasher.digest())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_settled_file_is_hashed_once_and_again_when_replaced() {
        let dir = tempfile::tempdir().unwrap();
        let (path, hash_cache) = (dir.path().join("weights"), dir.path().join("hash_cache"));
        let later = SystemTime::now() + Duration::from_secs(60);
        fs::write(&path, "first").unwrap();
        assert_eq!(cached_hash(&path, Some(&hash_cache), later).unwrap(), xxh3_64(b"first"));

        let entry = fs::read_dir(&hash_cache).unwrap().next().unwrap().unwrap().path();
        fs::write(entry, 7u64.to_le_bytes()).unwrap();
        assert_eq!(cached_hash(&path, Some(&hash_cache), later).unwrap(), 7);

        fs::write(dir.path().join("new"), "other").unwrap();
        fs::rename(dir.path().join("new"), &path).unwrap();
        assert_eq!(cached_hash(&path, Some(&hash_cache), later).unwrap(), xxh3_64(b"other"));
    }
}
