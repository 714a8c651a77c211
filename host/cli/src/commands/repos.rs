//! `inquest repos`.

use anyhow::Result;
use inquest_operations::repositories::{ListRepositories, RemoveRepository, ShowRepository, Status};
use serde_json::json;

use crate::render::rows::Rows;
use crate::setup;
use crate::terminal::{self, PLAIN, STRONG, WARNING, count, paint, print, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List them (the default)
    List,
    /// Show what is in one's index, and what was skipped and why
    Show { repo: Option<String> },
    /// Delete one's index, vectors and clone; a folder of yours is not touched
    Remove { repo: String },
    /// Remove those whose folders are gone, such as finished worktrees
    Prune,
}

pub async fn run(Arguments { action, json }: Arguments) -> Result<()> {
    let context = setup::context().await?;
    match action.unwrap_or(Action::List) {
        Action::List => {
            let all = context.call(ListRepositories).await?;
            if json { print_json(&json!({ "repositories": all })) } else { print(&list(&all)) }
        }
        Action::Show { repo } => {
            let status = context.call(ShowRepository { repository: repo }).await?;
            if json { print_json(&status) } else { print(&show(&status)) }
        }
        Action::Remove { repo } => {
            let name = context.call(RemoveRepository { repository: repo }).await?;
            if json {
                return print_json(&json!({ "removed": name }));
            }
            print(&format!("Removed the index of {}.", paint(STRONG, &name)))
        }
        Action::Prune => {
            let mut removed = Vec::new();
            for gone in context.call(ListRepositories).await?.into_iter().filter(|status| status.is_gone) {
                removed.push(context.call(RemoveRepository { repository: gone.name }).await?);
            }
            if json {
                print_json(&json!({ "removed": removed }))
            } else if removed.is_empty() {
                print("No repository's folder is gone.")
            } else {
                print(&format!("Removed the index of {}.", paint(STRONG, &removed.join(", "))))
            }
        }
    }
}

fn vectors(status: &Status) -> String {
    if status.vector_coverage == 0.0 {
        "none".to_owned()
    } else {
        format!("{}%", (status.vector_coverage * 100.0).floor())
    }
}

fn list(all: &[Status]) -> String {
    if all.is_empty() {
        return "Nothing is indexed yet. `inquest ask` indexes the current repository by itself.".to_owned();
    }
    let mut rows = vec![["NAME", "FILES", "CHUNKS", "VECTORS", "LOCATION"].map(String::from).to_vec()];
    for status in all {
        let files = status.problem.as_ref().map_or(status.summary.files.to_string(), |_| {
            paint(WARNING, if status.is_gone { "gone" } else { "unreadable" })
        });
        rows.push(vec![
            paint(STRONG, &status.name),
            files,
            status.summary.chunks.to_string(),
            vectors(status),
            paint(PLAIN, &status.location),
        ]);
    }
    let has_gone = all.iter().any(|status| status.is_gone);
    terminal::table(&rows)
        + if has_gone { "\n`inquest repos prune` removes those that are gone." } else { "" }
}

fn show(status: &Status) -> String {
    let summary = &status.summary;
    let mut rows = Rows::default();
    rows.line("Name", &paint(STRONG, &status.name));
    rows.prose("Location", PLAIN, &status.location);
    if let Some(problem) = &status.problem {
        rows.prose("Problem", WARNING, problem);
        return rows.finish();
    }
    rows.line(
        "Indexed",
        &[(summary.files, "file"), (summary.lines, "line"), (summary.chunks, "chunk")]
            .map(|(n, noun)| count(n, noun))
            .join(", "),
    );
    let languages: Vec<String> =
        summary.languages.iter().map(|(name, files)| format!("{name}\u{a0}{files}")).collect();
    rows.prose("Languages", PLAIN, &languages.join(", "));
    rows.line("Vectors", &vectors(status));
    for skipped in &summary.skipped {
        rows.prose("Skipped", PLAIN, &format!("{}: {}", skipped.path, skipped.reason));
    }
    rows.finish()
}
