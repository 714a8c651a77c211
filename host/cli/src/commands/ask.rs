//! `inquest ask`.

use anyhow::Result;
use inquest_operations::ask::{Answered, Ask};
use inquest_operations::presets::choose_preset;

use crate::flags::{ModelFlags, Repositories};
use crate::progress::Progress;
use crate::{input, render, setup, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The question, or - to read it from standard input. Put -- before one that starts with a dash
    #[arg(required = true, value_name = "QUESTION")]
    words: Vec<String>,
    #[command(flatten)]
    repositories: Repositories,
    /// Answer about this tag, branch or commit, without checking it out
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Which stages answer [default: standard with a provider, otherwise offline]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Follow up on the last question about this repository
    #[arg(long = "continue", short = 'c')]
    follow_up: bool,
    /// Follow up in the conversation with this session_id
    #[arg(long, value_name = "ID", conflicts_with = "follow_up")]
    session: Option<String>,
    /// Print the reply as JSON
    #[arg(long)]
    json: bool,
    /// Print the answer as Markdown, with permalinks where the remote is known
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { words, repositories, rev, preset, follow_up, session, json, markdown, model } = arguments;
    let question = input::question(&words).await?;
    let context = setup::context_with(model).await?;
    let waits_for_model = choose_preset(&context, preset.as_deref())?.parse()?.uses_model();
    let has_only_base_url =
        context.engine.settings.provider.is_none() && std::env::var_os("INQUEST_BASE_URL").is_some();
    if has_only_base_url && preset.is_none() {
        terminal::warn("INQUEST_BASE_URL is set and INQUEST_PROVIDER is not, so no model is used");
    }
    let request = Ask {
        question,
        scope: repositories.into(),
        preset,
        session_id: session,
        rev,
        follows_last: follow_up,
    };
    let progress = Progress::new(waits_for_model);
    let answered = context.with_listener(progress.events()).call(request).await?;
    drop(progress);
    if waits_for_model && !json {
        terminal::tell("");
    }
    print(&answered, json, markdown)
}

pub(super) fn print(Answered { answer, repositories }: &Answered, json: bool, markdown: bool) -> Result<()> {
    if json {
        return terminal::print_json(answer);
    }
    if markdown {
        let links =
            repositories.iter().filter_map(|opened| Some((opened.name().to_owned(), opened.permalinks()?)));
        return terminal::print(&render::markdown::answer(answer, &links.collect()));
    }
    terminal::print(&render::answer::answer(answer))
}
