//! `inquest grep`.

use anyhow::Result;
use inquest_operations::grep::Grep;

use crate::flags::Repositories;
use crate::progress::Progress;
use crate::{render, setup, terminal};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inquest grep 'fn \\w+_retry'\n  inquest grep -iF 'todo(' --path src")]
pub struct Arguments {
    /// A regular expression. Put -- before one that starts with a dash
    pattern: String,
    #[command(flatten)]
    repositories: Repositories,
    /// Match upper and lower case alike
    #[arg(long, short = 'i')]
    ignore_case: bool,
    /// Take the pattern as plain text
    #[arg(long, short = 'F')]
    fixed: bool,
    /// Keep to this folder or glob; may be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// How many lines to list
    #[arg(short = 'k', long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { pattern, repositories, ignore_case, fixed, paths, limit, json } = arguments;
    let has_several = repositories.are_several();
    let request = Grep { pattern, scope: repositories.into(), paths, ignore_case, fixed, limit: Some(limit) };
    let found = Progress::call(&setup::context().await?, request).await?;
    found.warnings.iter().for_each(|note| terminal::warn(note));
    if json {
        terminal::print_json(&found)
    } else {
        terminal::print(&render::source::matches(&found, has_several))
    }
}
