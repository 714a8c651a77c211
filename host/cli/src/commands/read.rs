//! `inquest read`.

use anyhow::Result;
use inquest_operations::read::Read;

use crate::flags::Repositories;
use crate::input::Place;
use crate::progress::Progress;
use crate::{render, setup, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file, and which of its lines [default: all]
    #[arg(value_name = "FILE[:LINE[-LINE]]")]
    place: Place,
    #[command(flatten)]
    repositories: Repositories,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { place, repositories, json }: Arguments) -> Result<()> {
    let request = Read {
        path: place.path(repositories.are_named()),
        start_line: place.start_line,
        end_line: place.end_line,
        scope: repositories.into(),
    };
    let lines = Progress::call(&setup::context().await?, request).await?;
    lines.warnings.iter().for_each(|note| terminal::warn(note));
    if json { terminal::print_json(&lines) } else { terminal::print(&render::source::file(&lines)) }
}
