//! Puts the parts together.

use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_corpus::Origin;
use inquest_runtime::Guests;
use tokio_util::sync::CancellationToken;

use crate::asking::Asking;
use crate::background::{JobRunner, Upkeep, VectorFiller};
use crate::components::Components;
use crate::database::Database;
use crate::graph::CodeGraph;
use crate::presets::Presets;
use crate::queue::JobQueue;
use crate::repositories::{Leases, Register, Repositories};
use crate::settings::Settings;
use crate::traces::Traces;

/// Cheap to clone.
#[derive(Clone)]
pub struct Engine {
    pub settings: Arc<Settings>,
    pub components: Arc<Components>,
    pub repositories: Arc<Repositories>,
    pub leases: Arc<Leases>,
    pub presets: Arc<Presets>,
    pub asking: Arc<Asking>,
    pub graph: Arc<CodeGraph>,
    pub jobs: Arc<JobQueue>,
    pub traces: Traces,
    pub(crate) database: Database,
}

impl Engine {
    pub async fn open(settings: Settings, guests: &'static Guests) -> Result<Self> {
        let home = &settings.home;
        std::fs::create_dir_all(home).with_context(|| {
            format!("cannot create {}; set INQUEST_HOME to a folder that you can write to", home.display())
        })?;
        let settings = Arc::new(settings);
        let database = Database::open(&settings).await?;
        let traces = Traces::new(database.store.clone());
        let components = Arc::new(Components::new(settings.cache.join("components"), guests));
        let register = Arc::new(Register::new(database.clone(), &settings.home));
        let jobs = Arc::new(JobQueue::new(database.clone(), register.clone(), settings.storage.queued_jobs));
        let leases = Arc::new(Leases::default());
        let repositories = Arc::new(Repositories::new(
            settings.clone(),
            components.clone(),
            register,
            jobs.clone(),
            leases.clone(),
        ));
        let graph = Arc::new(CodeGraph::new(settings.clone(), repositories.clone()));
        let presets = Arc::new(Presets::new(settings.clone(), components.clone(), graph.clone()));
        let asking = Arc::new(Asking::new(settings.secrets, components.clone(), traces.clone()));
        Ok(Self {
            settings,
            components,
            repositories,
            leases,
            presets,
            asking,
            graph,
            jobs,
            traces,
            database,
        })
    }

    /// Does a server's background work until `stop`: runs jobs, refreshes repositories, fills in vectors and
    /// deletes old traces. A job that is unfinished then goes back to the queue. Call it once for an engine.
    pub async fn work(&self, stop: CancellationToken) {
        let runner = JobRunner::new(self.database.clone(), self.jobs.clone(), self.repositories.clone());
        let upkeep = Upkeep::new(
            self.settings.clone(),
            self.database.clone(),
            self.jobs.clone(),
            self.repositories.clone(),
        );
        let chores = async { tokio::join!(runner.run(), upkeep.run(), self.fill_vectors(Origin::Network)) };
        stop.run_until_cancelled(chores).await;
        runner.release_jobs().await;
    }

    /// Fills in the vectors of the repositories that callers from `origin` use, for as long as it is awaited.
    pub async fn fill_vectors(&self, origin: Origin) {
        VectorFiller::new(self.database.clone(), self.repositories.clone(), origin).run().await;
    }
}
