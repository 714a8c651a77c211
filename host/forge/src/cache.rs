//! Keeps a forge's replies, one to a file. A file that cannot be read or written only costs a request.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

pub struct Cache(pub PathBuf);

impl Cache {
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.file(key)).ok()?).ok()
    }

    pub fn put(&self, key: &str, value: &impl Serialize) {
        let write = || -> std::io::Result<()> {
            fs::create_dir_all(&self.0)?;
            // Only its owner can read a temporary file, which suits the text of a private project.
            let draft = tempfile::NamedTempFile::new_in(&self.0)?;
            fs::write(&draft, serde_json::to_vec(value)?)?;
            Ok(draft.persist(self.file(key)).map(drop)?)
        };
        write().ok();
    }

    fn file(&self, key: &str) -> PathBuf {
        self.0.join(format!("{:032x}", xxh3_128(key.as_bytes())))
    }
}
