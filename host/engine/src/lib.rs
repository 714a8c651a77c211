//! Joins the index, the runtime and the store into index, search and ask.
//!
//! Front ends call an [`Engine`] and render what it returns. It prints nothing itself, and tells
//! of progress through [`Event`]s.

mod ask;
mod chunkers;
mod corpus;
pub mod doctor;
mod edge;
mod event;
mod fault;
pub mod graph;
mod indexing;
pub mod jobs;
mod lines;
mod models;
mod pins;
mod presets;
mod repositories;
mod results;
mod services;
mod settings;
pub mod storage;
mod target;
mod text_file;
mod traces;
mod vectors;
mod warm;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use inquest_runtime::Runtime;
use inquest_store::Store;

pub use ask::Question;
pub use corpus::{Corpus, Found};
pub use event::{Event, Events};
pub use fault::Fault;
pub use indexing::Opened;
pub use inquest_history::Permalinks;
pub use inquest_index::{Query, Summary};
pub use inquest_store::Repository;
pub use inquest_vectors::Filled;
pub use lines::Lines;
pub use presets::{PresetSource, ReadyPreset};
pub use repositories::Status;
pub use results::SearchResult;
pub use settings::{Overrides, Settings, parsed, variable};
pub use text_file::read_text;

/// Cheap to clone.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    settings: Settings,
    store: Store,
    http: Arc<inquest_net::Http>,
    /// Made on first use, since a search of a current index runs no component.
    runtime: OnceLock<Result<Runtime, String>>,
    embedder: OnceLock<Arc<inquest_vectors::Embedder>>,
    warm: warm::Warm,
    pins: pins::Pins,
    graph: graph::State,
    jobs: jobs::State,
}

impl Engine {
    pub async fn open(settings: Settings) -> Result<Self> {
        let home = &settings.home;
        std::fs::create_dir_all(home).with_context(|| {
            format!("cannot create {}; set INQUEST_HOME to a folder that you can write to", home.display())
        })?;
        let store = storage::open(&settings).await?;
        let (http, runtime, embedder, warm, pins, graph, jobs) = Default::default();
        Ok(Self(Arc::new(Shared { settings, store, http, runtime, embedder, warm, pins, graph, jobs })))
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn runtime(&self) -> Result<&Runtime> {
        let start =
            || Runtime::new(self.settings().cache.join("components")).map_err(|error| error.to_string());
        self.0.runtime.get_or_init(start).as_ref().map_err(|reason| anyhow::anyhow!("{reason}"))
    }
}

/// Runs work that blocks, such as reading the index or waiting on git, away from the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.context("an internal task failed; please report this")?
}
