//! `inquest index`.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use inquest_operations::Context;
use inquest_operations::repositories::{FillVectors, Index, OpenRepository};

use crate::progress::Progress;
use crate::setup;
use crate::signals::{until_stopped, until_stopped_saying};
use crate::terminal::{self, FAINT, STRONG, count, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, a path or a git URL [default: the current repository]
    repo: Option<String>,
    /// What to call it [default: the name of its folder]
    #[arg(long)]
    name: Option<String>,
    /// Stop after the text index, and download no model
    #[arg(long)]
    no_vectors: bool,
}

pub async fn run(Arguments { repo, name, no_vectors }: Arguments) -> Result<ExitCode> {
    let context = setup::context().await?;
    let mut opened = None;
    let text = async {
        opened = Some(index_text(&context, Index { repository: repo, name }).await?);
        Ok(())
    };
    let code = until_stopped(text).await?;
    let Some(opened) = opened.filter(|_| !no_vectors) else { return Ok(code) };
    let farewell = "Stopped. Search works, and `inquest index` goes on with the vectors from here.";
    until_stopped_saying(farewell, fill_vectors(&context, opened)).await
}

async fn index_text(context: &Context, request: Index) -> Result<OpenRepository> {
    let started = Instant::now();
    let opened = Progress::call(context, request).await?;
    opened.notes.iter().for_each(|note| terminal::warn(note));
    let name = opened.name();
    let summary = opened.summary();
    let work = match opened.changed {
        0 => "already up to date".to_owned(),
        changed => format!("{changed} read in {:.1} s", started.elapsed().as_secs_f64()),
    };
    let mut text = format!(
        "{}: {}, {} ({work})",
        paint(STRONG, name),
        count(summary.files, "file"),
        count(summary.chunks, "chunk")
    );
    if !summary.skipped.is_empty() {
        let skipped = format!("{} skipped; `inquest repos show {name}` says why", summary.skipped.len());
        text += &format!("\n{}", paint(FAINT, &skipped));
    }
    terminal::print(&text)?;
    Ok(opened)
}

/// The text index is usable by now, so nothing that goes wrong here is a failure.
async fn fill_vectors(context: &Context, opened: OpenRepository) -> Result<()> {
    let filled = match Progress::call(context, FillVectors(opened)).await {
        Ok(Some(filled)) => filled,
        Ok(None) => return Ok(()),
        Err(error) => {
            terminal::warn(&format!("search works, but the vectors were not computed: {error}"));
            return Ok(());
        }
    };
    if filled.rebuilt {
        terminal::warn("the old vectors were from another model or damaged, and have been replaced");
    }
    let graphs =
        if filled.graphs > 0 { format!(", {}", count(filled.graphs, "graph")) } else { String::new() };
    terminal::print(&format!("{} ({} new{graphs})", count(filled.total, "vector"), filled.embedded))
}
