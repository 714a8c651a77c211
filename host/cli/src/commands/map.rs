//! `inquest map`.

use anyhow::{Result, anyhow};
use clap::builder::PossibleValuesParser;
use inquest_operations::map::{AskMap, Query};

use crate::flags::Repositories;
use crate::progress::Progress;
use crate::{render, setup, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  inquest map callers Cart.total\n  inquest map path place_order Gateway.charge\n  \
                        inquest map outline routes"
)]
pub struct Arguments {
    /// What to list
    #[arg(value_parser = PossibleValuesParser::new(Query::NAMES))]
    query: String,
    /// A name such as Cart.total, or FILE:NAME, or FILE:LINE
    target: String,
    /// Where a path ends
    #[arg(required_if_eq("query", "path"))]
    destination: Option<String>,
    #[command(flatten)]
    repositories: Repositories,
    /// How many entries to list, up to 1000
    #[arg(long, short = 'n', value_name = "N", default_value_t = 100)]
    limit: usize,
    /// How many entries to pass over
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(
    Arguments { query, target, destination, repositories, limit, offset, json }: Arguments,
) -> Result<()> {
    let request = AskMap {
        scope: repositories.into(),
        query: Query::named(&query).map_err(|unknown| anyhow!(unknown))?,
        target,
        destination,
        limit: Some(limit),
        offset: Some(offset),
    };
    let reply = Progress::call(&setup::context().await?, request).await?;
    reply.warnings.iter().for_each(|note| terminal::warn(note));
    if json { terminal::print_json(&reply) } else { terminal::print(&render::map::reply(&reply)) }
}
