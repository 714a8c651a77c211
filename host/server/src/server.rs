//! Listens, serves, and stops gracefully.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_engine::Engine;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::config::Config;
use crate::routes::router;
use crate::service::Service;

/// How long the requests under way get to finish, once the server is told to stop.
const GRACE: Duration = Duration::from_secs(30);

pub struct Server {
    listener: TcpListener,
    service: Arc<Service>,
}

impl Server {
    /// Takes the address, and refuses to start if the default preset cannot work.
    pub async fn bind(engine: Engine, config: Config, stop: CancellationToken) -> Result<Self> {
        let listener = TcpListener::bind(config.listen).await.with_context(|| {
            format!("cannot listen on {}; choose another address with --listen", config.listen)
        })?;
        engine.presets.load(&engine.presets.named(engine.settings.default_preset())?).await?;
        Ok(Self { listener, service: Arc::new(Service::new(engine, config, stop)) })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// Serves and works until it is told to stop, and then lets what is under way finish.
    pub async fn run(self) -> Result<()> {
        let Service { engine, stop, .. } = &*self.service;
        let listener = axum::serve::ListenerExt::tap_io(self.listener, |stream| {
            // Otherwise an event may wait for the one after it.
            stream.set_nodelay(true).ok();
        });
        // Given as it is, the router would be built again for each connection.
        let serving = axum::serve(listener, router(&self.service).into_make_service())
            .with_graceful_shutdown(stop.clone().cancelled_owned());
        let finished = async { tokio::join!(serving.into_future(), engine.work(stop.clone())).0 };
        let overdue = async {
            stop.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            served = finished => served.context("the server failed")?,
            () = overdue => tracing::warn!("stopped with work unfinished after {} seconds", GRACE.as_secs()),
        }
        Ok(())
    }
}
