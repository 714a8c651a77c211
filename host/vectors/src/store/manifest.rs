//! The one file that says what a store holds. Replacing it publishes a change.

use std::path::Path;
use std::{fs, io, iter};

use serde::{Deserialize, Serialize};

use super::files;
use crate::Error;

pub(super) const FORMAT: u64 = 1;
const NAME: &str = "manifest.json";

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(super) struct Manifest {
    pub format: u64,
    pub model: Model,
    pub segments: Vec<Entry>,
}

/// What made a store's vectors.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(crate) struct Model {
    pub id: String,
    /// The embedding of a fixed sentence, for a model whose id cannot vouch for its weights; otherwise empty.
    pub sample: Vec<f32>,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(super) struct Entry {
    /// The hash of the segment's file, as is `graph` of the graph's.
    pub vectors: u64,
    pub graph: Option<u64>,
    pub rows: usize,
    pub dimensions: usize,
    /// The rows whose keys were no longer live at the last fill.
    pub tombstones: Vec<usize>,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Option<Manifest>, Error> {
        let path = dir.join(NAME);
        let json = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::io("read", &path))?,
        };
        let unreadable = |error| Error::damaged(dir, format!("{NAME} is unreadable ({error})"));
        match serde_json::from_slice::<Version>(&json).map_err(unreadable)?.format {
            FORMAT => serde_json::from_slice(&json).map(Some).map_err(unreadable),
            found if found > FORMAT => Err(Error::NewerFormat { dir: dir.to_owned(), found }),
            found => Err(Error::damaged(dir, format!("{NAME} has the unknown format {found}"))),
        }
    }

    pub fn write(&self, dir: &Path) -> Result<(), Error> {
        let json = serde_json::to_vec(self).map_err(|error| Error::io("write in", dir)(error.into()))?;
        files::write_atomically(dir, iter::once(json.as_slice()), |_| dir.join(NAME)).map(drop)
    }
}
