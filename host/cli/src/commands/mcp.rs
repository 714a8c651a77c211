//! `inquest mcp`. Standard output carries the protocol and nothing else.

use std::io::IsTerminal;

use anyhow::Result;
use inquest_mcp::{Audience, Server};

use crate::arguments::ModelFlags;
use crate::terminal;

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
    let engine = super::engine(arguments.model).await?;
    let mut server = Server::new(engine.clone(), Audience::Local);
    if let Some(preset) = &arguments.preset {
        let source = engine.find_preset(Some(preset))?;
        engine.load_preset(&source).await?;
        server = server.with_preset(source);
    }
    if arguments.read_only {
        server = server.read_only();
    }
    if !arguments.no_vectors {
        server = server.filling_vectors();
    }
    if std::io::stdin().is_terminal() {
        terminal::tell(
            "Waiting for an MCP client on standard input. Have your client run this; Ctrl-C ends it.",
        );
    }
    server.serve_lines(tokio::io::stdin(), tokio::io::stdout()).await
}
