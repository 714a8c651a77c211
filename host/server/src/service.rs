//! What every request shares.

use std::sync::Arc;

use inquest_engine::{Engine, Lane};
use inquest_operations::ServerLimits;
use tokio_util::sync::CancellationToken;

use crate::config::Config;
use crate::metrics::Metrics;

pub(crate) type Shared = axum::extract::State<Arc<Service>>;

pub(crate) struct Service {
    pub engine: Engine,
    pub config: Config,
    pub limits: Arc<ServerLimits>,
    pub metrics: Metrics,
    /// Cancelled when the server is told to stop.
    pub stop: CancellationToken,
}

impl Service {
    pub fn new(engine: Engine, config: Config, stop: CancellationToken) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let limits = Arc::new(ServerLimits {
            sources: config.sources.clone(),
            questions: Lane::new("questions", config.max_questions, config.max_waiting),
            lookups: Lane::new("lookups", 2 * cores, config.max_waiting),
        });
        Self { engine, config, limits, metrics: Metrics::new(), stop }
    }
}
