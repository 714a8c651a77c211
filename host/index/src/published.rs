//! Keeps an index's published snapshot open for as long as its files on disk are the same.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use inquest_search::Error;
use inquest_search::Snapshot;

use crate::files::stamps::{self, Stamps};
use crate::store::folder;

pub(crate) struct Published {
    pub index_dir: PathBuf,
    open: Mutex<Option<(Arc<Snapshot>, Stamps)>>,
}

impl Published {
    pub fn new(index_dir: PathBuf) -> Self {
        Self { index_dir, open: Mutex::default() }
    }

    pub fn snapshot(&self) -> Result<Option<Arc<Snapshot>>, Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((snapshot, stamps)) = &*open
            && stamps.are_unchanged()
        {
            return Ok(Some(snapshot.clone()));
        }
        *open = None;
        let started = stamps::now();
        let Some(snapshot) = folder::open_snapshot(&self.index_dir)?.map(Arc::new) else { return Ok(None) };
        tracing::debug!(folder = ?self.index_dir, files = snapshot.files().len(), "opened the index");
        let stamps = Stamps::of(folder::paths(&snapshot.manifest, &self.index_dir), started);
        *open = Some((snapshot.clone(), stamps));
        Ok(Some(snapshot))
    }
}
