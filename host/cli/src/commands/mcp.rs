//! `inquest mcp`. Standard output carries the protocol and nothing else.

use std::io::IsTerminal;

use anyhow::Result;
use inquest_mcp::Server;
use inquest_operations::{Caller, Context, Origin};

use crate::flags::ModelFlags;
use crate::{setup, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The preset of a question that names none, and the source of the settings under [graph]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Leave out the tools that change the code graph
    #[arg(long)]
    read_only: bool,
    /// Compute no vectors in the background, and download no model
    #[arg(long)]
    no_vectors: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let engine = setup::engine(arguments.model).await?;
    let mut context =
        Context::new(engine.clone(), Caller { origin: Origin::Agent, may_change: !arguments.read_only });
    if let Some(preset) = &arguments.preset {
        let source = engine.presets.find(preset)?;
        engine.presets.load(&source).await?;
        context = context.with_default_preset(source);
    }
    if std::io::stdin().is_terminal() {
        terminal::tell(
            "Waiting for an MCP client on standard input. Have your client run this; Ctrl-C ends it.",
        );
    }
    let serving = Server::new(context).serve_lines(tokio::io::stdin(), tokio::io::stdout());
    tokio::select! {
        served = serving => served,
        () = engine.fill_vectors(Origin::Agent), if !arguments.no_vectors => Ok(()),
    }
}
