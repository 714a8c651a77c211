//! `inquest trace`.

use std::time::Duration;

use anyhow::Result;
use indicatif::DecimalBytes;
use inquest_operations::traces::{ListTraces, PruneTraces, Pruned, ReplayTrace, Replayed, ShowTrace};
use inquest_pipeline::trace::TraceSummary;
use serde_json::json;

use crate::progress::Progress;
use crate::render::reply::short_id;
use crate::terminal::{self, PLACE, clip, count, paint, print, print_json};
use crate::{render, setup};

const LISTED: u32 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// The trace to show: its id, the start of its id, or `last`
    id: Option<String>,
    /// Also show each prompt and raw reply
    #[arg(long, global = true)]
    prompts: bool,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the latest questions (the default)
    List {
        /// How many to list
        #[arg(short = 'n', default_value_t = LISTED)]
        limit: u32,
    },
    /// Show how a question was answered
    Show { id: String },
    /// Run a question again from its recorded replies, with no model, and show what changed
    Replay {
        id: String,
        /// Replay it through this preset instead of its own
        #[arg(long, value_name = "NAME|FILE")]
        preset: Option<String>,
    },
    /// Delete old traces, and give their space back
    Prune {
        /// Delete those that are older than this many days [default: INQUEST_TRACE_DAYS, unless --keep is given]
        #[arg(long, value_name = "DAYS", value_parser = days)]
        older_than: Option<Duration>,
        /// Delete all but this many of the latest
        #[arg(long, value_name = "COUNT")]
        keep: Option<u32>,
    },
}

pub async fn run(Arguments { action, id, prompts, json }: Arguments) -> Result<()> {
    let context = setup::context().await?;
    match action.or(id.map(|id| Action::Show { id })).unwrap_or(Action::List { limit: LISTED }) {
        Action::List { limit } => {
            let traces = context.call(ListTraces { limit }).await?;
            if json { print_json(&json!({ "traces": traces })) } else { print(&list(&traces)) }
        }
        Action::Show { id } => {
            let trace = context.call(ShowTrace { id }).await?;
            if json { print_json(&trace) } else { print(&render::trace::trace(&trace, prompts)) }
        }
        Action::Replay { id, preset } => {
            let Replayed { recorded, replayed } =
                Progress::call(&context, ReplayTrace { id, preset }).await?;
            let changes = replayed.changes_since(&recorded);
            if json {
                return print_json(&json!({ "changes": changes, "reply": replayed.reply }));
            }
            print(&render::trace::replay(&replayed, &changes))
        }
        Action::Prune { older_than, keep } => {
            let pruned = context.call(PruneTraces { older_than, keep }).await?;
            if json {
                return print_json(&pruned);
            }
            print(&summary(&pruned, older_than.is_some() || keep.is_some()))
        }
    }
}

fn days(text: &str) -> Result<Duration, &'static str> {
    let days: u32 =
        text.strip_suffix('d').unwrap_or(text).parse().or(Err("give a number of days, such as 30"))?;
    Ok(Duration::from_secs(u64::from(days) * 24 * 3_600))
}

fn summary(pruned: &Pruned, has_limit: bool) -> String {
    let mut text = format!(
        "Deleted {} and kept {}. The database went from {} to {}.",
        count(pruned.deleted, "trace"),
        pruned.kept,
        DecimalBytes(pruned.bytes_before),
        DecimalBytes(pruned.bytes_after)
    );
    if pruned.deleted == 0 && !has_limit {
        text += "\nTo delete some, add --older-than DAYS or --keep COUNT.";
    }
    text
}

fn list(traces: &[TraceSummary]) -> String {
    if traces.is_empty() {
        return "No questions have been asked yet. Each `inquest ask` records a trace.".to_owned();
    }
    let mut rows =
        vec![["ID", "WHEN (UTC)", "REPO", "PRESET", "CONF", "QUESTION"].map(String::from).to_vec()];
    rows.extend(traces.iter().map(|trace| {
        vec![
            paint(PLACE, short_id(&trace.trace_id)),
            format!("{:.16}", trace.timestamp.replace('T', " ")),
            clip(&trace.repo_name, 16),
            clip(&trace.preset, 12),
            format!("{:.2}", trace.confidence),
            clip(&trace.question, terminal::width().saturating_sub(55).max(20)),
        ]
    }));
    terminal::table(&rows)
}
