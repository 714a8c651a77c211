//! `inquest serve`.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use inquest_server::{Config, Flags, Server};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::INTERRUPTED;
use crate::arguments::ModelFlags;
use crate::terminal::{FAINT, STRONG, paint, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to listen. Any address but loopback needs INQUEST_TOKEN [default: 127.0.0.1:8000]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<String>,
    /// Let pages at this origin call the API; repeat it for several
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    allow_origins: Vec<String>,
    /// Answer to this host name as well as to localhost; repeat it for several
    #[arg(long = "allow-host", value_name = "NAME")]
    allow_hosts: Vec<String>,
    /// Let folders under this one be indexed; repeat it for several [default: the current folder]
    #[arg(long = "root", value_name = "FOLDER")]
    roots: Vec<String>,
    /// Let URLs on this host be cloned; repeat it for several [default: the public forges]
    #[arg(long = "git-host", value_name = "HOST")]
    git_hosts: Vec<String>,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    // Other commands do one thing at a time, and start faster on one thread.
    let on_every_core = move || {
        let runtime = tokio::runtime::Runtime::new()?;
        let outcome = runtime.block_on(serve(arguments));
        runtime.shutdown_background();
        outcome
    };
    tokio::task::spawn_blocking(on_every_core).await?
}

async fn serve(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { listen, allow_origins, allow_hosts, roots, git_hosts, model } = arguments;
    let engine = super::engine(model).await?;
    let config =
        Config::load(engine.settings(), Flags { listen, allow_origins, allow_hosts, roots, git_hosts })?;
    let (terms, stop) = (config.describe(), CancellationToken::new());
    let server = Server::bind(engine, config, stop.clone(), Arc::new(super::warn)).await?;

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut told_to_stop = async || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    tell(&format!("Inquest is at {}", paint(STRONG, &format!("http://{}", server.address()?))));
    terms.iter().for_each(|line| tell(&paint(FAINT, line)));
    let told_twice = async {
        told_to_stop().await;
        tell("Finishing what is under way. Press Ctrl-C again to stop at once.");
        stop.cancel();
        told_to_stop().await;
    };
    tokio::select! {
        served = server.run() => served.map(|()| ExitCode::SUCCESS),
        () = told_twice => Ok(ExitCode::from(INTERRUPTED)),
    }
}
