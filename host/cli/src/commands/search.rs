//! `inquest search`.

use anyhow::Result;
use inquest_operations::search::Search;

use crate::flags::Repositories;
use crate::progress::Progress;
use crate::{input, render, setup, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Words, a symbol, a path, an error message or a stack trace, or - to read it from standard input
    #[arg(required = true, value_name = "QUERY")]
    words: Vec<String>,
    #[command(flatten)]
    repositories: Repositories,
    /// How many results to list
    #[arg(short = 'k', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// List only the best hit of each file
    #[arg(long)]
    files: bool,
    /// Keep to this folder or glob; may be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Keep to this language, as `inquest repos show` names it; may be repeated
    #[arg(long = "language", visible_alias = "lang", value_name = "LANGUAGE")]
    languages: Vec<String>,
    /// Show why each hit ranks where it does
    #[arg(long)]
    explain: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { words, repositories, limit, files, paths, languages, explain, json } = arguments;
    let query = input::question(&words).await?;
    let has_several = repositories.are_several();
    let limit = Some(limit as usize);
    let request =
        Search { query: query.clone(), scope: repositories.into(), limit, files, paths, languages, explain };
    let found = Progress::call(&setup::context().await?, request).await?;
    found.warnings.iter().for_each(|note| terminal::warn(note));
    if json {
        return terminal::print_json(&found);
    }
    terminal::print(&render::hits::hits(&query, &found.results, has_several))
}
