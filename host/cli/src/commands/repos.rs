//! `inquest repos`.

use anyhow::Result;
use inquest_engine::Status;
use serde_json::json;

use crate::arguments::{ModelFlags, Repos, ReposAction};
use crate::render::Rows;
use crate::terminal::{self, PLAIN, STRONG, WARNING, count, paint, print, print_json};

pub async fn run(Repos { action, json }: Repos) -> Result<()> {
    let engine = super::engine(ModelFlags::default()).await?;
    match action.unwrap_or(ReposAction::List) {
        ReposAction::List if json => print_json(&json!({ "repositories": engine.repositories().await? })),
        ReposAction::List => print(&list(&engine.repositories().await?)),
        ReposAction::Show { repo } if json => print_json(&engine.repository(repo.as_deref()).await?),
        ReposAction::Show { repo } => print(&show(&engine.repository(repo.as_deref()).await?)),
        ReposAction::Remove { repo } => {
            let name = engine.remove_repository(&repo).await?.name;
            if json {
                print_json(&json!({ "removed": name }))
            } else {
                print(&format!("Removed the index of {}.", paint(STRONG, &name)))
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
        let files = status
            .problem
            .as_ref()
            .map_or(status.summary.files.to_string(), |_| paint(WARNING, "unreadable"));
        rows.push(vec![
            paint(STRONG, &status.name),
            files,
            status.summary.chunks.to_string(),
            vectors(status),
            paint(PLAIN, &status.location),
        ]);
    }
    terminal::table(&rows)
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
