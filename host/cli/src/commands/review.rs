//! `inquest review`.

use anyhow::{Result, ensure};
use inquest_operations::review::ReviewChange;

use crate::flags::{ModelFlags, Repositories};
use crate::progress::Progress;
use crate::{input, render, setup, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  inquest review\n  inquest review main...HEAD --markdown\n  git diff | inquest review -"
)]
pub struct Arguments {
    /// A commit, a range, or - for a diff on standard input [default: all that is not committed]
    #[arg(value_name = "REV|A..B|A...B|-")]
    change: Option<String>,
    /// Review only what is staged
    #[arg(long, conflicts_with = "change")]
    staged: bool,
    #[command(flatten)]
    repositories: Repositories,
    /// Which stages write the summary [default: standard with a provider, otherwise there is none]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Markdown, for a pull request's comment
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(
    Arguments { change, staged, repositories, preset, json, markdown, model }: Arguments,
) -> Result<()> {
    let mut request = ReviewChange { scope: repositories.into(), staged, preset, ..ReviewChange::default() };
    match change {
        Some(dash) if dash == "-" => {
            let diff = input::or_standard_input(dash).await?;
            ensure!(
                (diff.len() as u64) < input::MOST_INPUT_BYTES,
                "the diff has 8 MB or more; name its commits instead"
            );
            request.diff = Some(diff);
        }
        rev => request.rev = rev,
    }
    let (review, read) = Progress::call(&setup::context_with(model).await?, request).await?;
    if json {
        terminal::print_json(&review)
    } else if markdown {
        terminal::print(&render::review::markdown(&review, read.permalinks().as_ref()))
    } else {
        terminal::print(&render::review::plain(&review))
    }
}
