//! The handles of the repositories that this process has used lately.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use inquest_store::Repository;

use super::chunkers::ChunkerSource;
use super::files::Files;
use super::handle::Handle;
use super::vectors::EmbeddingModel;
use crate::components::Components;
use crate::settings::Settings;
use crate::threads::locked;

/// A repository that nobody asks about is closed after this long.
const KEPT_FOR: Duration = Duration::from_secs(600);

pub(crate) struct Handles {
    settings: Arc<Settings>,
    chunkers: ChunkerSource,
    model: Arc<EmbeddingModel>,
    /// By the repository's identity.
    open: Mutex<HashMap<String, Kept>>,
}

struct Kept {
    handle: Arc<Handle>,
    last_used: Instant,
}

impl Handles {
    pub fn new(settings: Arc<Settings>, components: Arc<Components>) -> Self {
        Self {
            chunkers: ChunkerSource { settings: settings.clone(), components },
            model: Arc::new(EmbeddingModel::new(settings.embeddings.clone())),
            open: Mutex::default(),
            settings,
        }
    }

    /// The one handle of a repository that is within this host's reach. It opens nothing yet.
    pub fn get(&self, repository: &Repository) -> Arc<Handle> {
        let mut open = locked(&self.open);
        let kept = open.entry(repository.identity.clone()).or_insert_with(|| {
            let files = Files::of(repository, &self.settings.home);
            let handle = Handle::new(files, self.settings.secrets, self.chunkers.clone(), self.model.clone());
            Kept { handle: Arc::new(handle), last_used: Instant::now() }
        });
        kept.last_used = Instant::now();
        let handle = kept.handle.clone();
        drop(open);
        self.close_idle();
        handle
    }

    pub fn all(&self) -> Vec<Arc<Handle>> {
        locked(&self.open).values().map(|kept| kept.handle.clone()).collect()
    }

    /// For a repository that has been removed. It stops the background work on it.
    pub fn close(&self, repository: &Repository) {
        if let Some(kept) = locked(&self.open).remove(&repository.identity) {
            kept.handle.removed.cancel();
        }
    }

    pub fn close_idle(&self) {
        let is_in_use = |kept: &Kept| Arc::strong_count(&kept.handle) > 1;
        locked(&self.open).retain(|_, kept| kept.last_used.elapsed() < KEPT_FOR || is_in_use(kept));
    }
}
