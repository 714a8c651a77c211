//! `inquest why`.

use anyhow::Result;
use inquest_operations::why::Why;

use super::ask::print;
use crate::flags::{ModelFlags, Repositories};
use crate::input::Place;
use crate::progress::Progress;
use crate::setup;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inquest why src/cart.py:42\n  inquest why src/cart.py:40-55 --json")]
pub struct Arguments {
    /// The file, and which of its lines
    #[arg(value_name = "FILE:LINE[-LINE]")]
    place: Place,
    #[command(flatten)]
    repositories: Repositories,
    /// Which stages answer [default: standard with a provider, otherwise offline]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Print the reply as JSON, as `ask` does
    #[arg(long)]
    json: bool,
    /// Print the answer as Markdown, with permalinks where the remote is known
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(Arguments { place, repositories, preset, json, markdown, model }: Arguments) -> Result<()> {
    let request = Why {
        path: place.path(repositories.are_named()),
        start_line: place.start_line,
        end_line: place.end_line.or(Some(u32::MAX)),
        scope: repositories.into(),
        preset,
    };
    print(&Progress::call(&setup::context_with(model).await?, request).await?, json, markdown)
}
