//! The HTTP API, MCP over HTTP and the web page: a thin skin over the engine.

mod config;
mod error;
mod extract;
mod guard;
mod lane;
mod metrics;
mod presets;
mod routes;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_engine::Engine;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use config::{Config, Flags};

/// How long the requests under way get to finish, once the server is told to stop.
const GRACE: Duration = Duration::from_secs(30);

/// Told of trouble that belongs to no request, a line at a time.
pub type Report = Arc<dyn Fn(&str) + Send + Sync>;

/// What every request shares.
struct Service {
    engine: Engine,
    config: Config,
    presets: presets::Presets,
    questions: lane::Lane,
    lookups: lane::Lane,
    metrics: metrics::Metrics,
    stop: CancellationToken,
    report: Report,
}

type Shared = axum::extract::State<Arc<Service>>;

pub struct Server {
    listener: TcpListener,
    service: Arc<Service>,
}

impl Server {
    /// Takes the address, and refuses to start if the default preset cannot work.
    pub async fn bind(
        engine: Engine,
        config: Config,
        stop: CancellationToken,
        report: Report,
    ) -> Result<Self> {
        let listener = TcpListener::bind(config.listen).await.with_context(|| {
            format!("cannot listen on {}; choose another address with --listen", config.listen)
        })?;
        let metrics = metrics::Metrics::new();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let service = Service {
            questions: lane::Lane::new("questions", config.max_questions, config.max_waiting, &metrics),
            lookups: lane::Lane::new("lookups", 2 * cores, config.max_waiting, &metrics),
            presets: presets::Presets::default(),
            engine,
            config,
            metrics,
            stop,
            report,
        };
        service.presets.ready(&service.engine, None).await?;
        Ok(Self { listener, service: Arc::new(service) })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// Serves and works until it is told to stop, and then lets what is under way finish.
    pub async fn run(self) -> Result<()> {
        let Service { engine, stop, report, .. } = &*self.service;
        let listener = axum::serve::ListenerExt::tap_io(self.listener, |stream| {
            // Otherwise an event may wait for the one after it.
            stream.set_nodelay(true).ok();
        });
        // Given as it is, the router would be built again for each connection.
        let serving = axum::serve(listener, routes::router(&self.service).into_make_service())
            .with_graceful_shutdown(stop.clone().cancelled_owned());
        let finished =
            async { tokio::join!(serving.into_future(), engine.work(stop.clone(), report.clone())).0 };
        let overdue = async {
            stop.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            served = finished => served.context("the server failed")?,
            () = overdue => report(&format!("stopped with work unfinished after {} seconds", GRACE.as_secs())),
        }
        Ok(())
    }
}
