//! `inquest history`.

use anyhow::Result;
use inquest_operations::history::History;

use crate::flags::Repositories;
use crate::input::Place;
use crate::progress::Progress;
use crate::{render, setup, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  inquest history src/cart.py:40-55\n  inquest history --query \"tax rounding\""
)]
pub struct Arguments {
    /// The file, and which of its lines [default: all]
    #[arg(value_name = "FILE[:LINE[-LINE]]", required_unless_present = "query")]
    place: Option<Place>,
    /// A topic; with a file, it decides which commits come first
    #[arg(long, short = 'q', value_name = "WORDS")]
    query: Option<String>,
    #[command(flatten)]
    repositories: Repositories,
    /// How many commits to list, up to 50
    #[arg(short = 'n', value_name = "N", default_value_t = 5)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { place, query, repositories, limit, json }: Arguments) -> Result<()> {
    let has_several = repositories.are_several();
    let request = History {
        path: place.as_ref().map(|place| place.path(repositories.are_named())),
        start_line: place.as_ref().and_then(|place| place.start_line),
        end_line: place.as_ref().and_then(|place| place.end_line),
        query,
        limit: Some(limit),
        scope: repositories.into(),
    };
    let found = Progress::call(&setup::context().await?, request).await?;
    found.warnings.iter().for_each(|note| terminal::warn(note));
    if json {
        terminal::print_json(&found)
    } else {
        terminal::print(&render::commits::commits(&found, has_several))
    }
}
