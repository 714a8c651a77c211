//! `inquest serve`.

use std::process::ExitCode;

use anyhow::Result;
use inquest_server::{Config, Flags, Server};
use tokio_util::sync::CancellationToken;

use crate::flags::ModelFlags;
use crate::logging::Format;
use crate::setup;
use crate::signals::{self, INTERRUPTED};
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
    /// How the log is written to standard error
    #[arg(
        long,
        value_name = "FORMAT",
        env = "INQUEST_LOG_FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    pub log_format: Format,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { listen, allow_origins, allow_hosts, roots, git_hosts, log_format, model } = arguments;
    let engine = setup::engine(model).await?;
    let config =
        Config::load(&engine.settings, Flags { listen, allow_origins, allow_hosts, roots, git_hosts })?;
    let rules = config.describe();
    let stop = CancellationToken::new();
    let server = Server::bind(engine, config, stop.clone()).await?;

    let (mut interrupt, mut terminate) = signals::listen()?;
    let mut told_to_stop = async || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    let url = format!("http://{}", server.address()?);
    if log_format == Format::Json {
        tracing::info!(url, rules = rules.join(" "), "listening");
    } else {
        tell(&format!("Inquest is at {}", paint(STRONG, &url)));
        rules.iter().for_each(|line| tell(&paint(FAINT, line)));
    }
    let told_twice = async {
        told_to_stop().await;
        tracing::info!("Finishing what is under way. Press Ctrl-C again to stop at once.");
        stop.cancel();
        told_to_stop().await;
    };
    tokio::select! {
        served = server.run() => served.map(|()| ExitCode::SUCCESS),
        () = told_twice => Ok(ExitCode::from(INTERRUPTED)),
    }
}
