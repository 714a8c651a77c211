//! `inquest index`.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use inquest_engine::{Engine, Opened};

use crate::INTERRUPTED;
use crate::arguments::{Index, ModelFlags};
use crate::progress::Progress;
use crate::terminal::{self, FAINT, STRONG, count, paint};

/// How long the vectors that are done get to reach the disk after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

pub async fn run(arguments: Index) -> Result<ExitCode> {
    let engine = super::engine(ModelFlags::default()).await?;
    let mut opened = None;
    let text = async {
        opened = Some(index_text(&engine, &arguments).await?);
        Ok(())
    };
    let code = super::until_interrupted(text).await?;
    match opened.filter(|_| !arguments.no_vectors) {
        Some(opened) => fill_vectors(&engine, opened).await,
        None => Ok(code),
    }
}

async fn index_text(engine: &Engine, arguments: &Index) -> Result<Opened> {
    let (progress, started) = (Progress::new(false), Instant::now());
    let opened =
        engine.index(arguments.repo.as_deref(), arguments.name.as_deref(), &progress.events()).await?;
    drop(progress);
    opened.notes.iter().for_each(|note| super::warn(note));
    let (name, summary) = (&opened.repository.name, opened.summary());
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
async fn fill_vectors(engine: &Engine, opened: Opened) -> Result<ExitCode> {
    let (progress, stop) = (Progress::new(false), Arc::new(AtomicBool::new(false)));
    let events = progress.events();
    let mut filling = std::pin::pin!(engine.fill_vectors(Arc::new(opened), stop.clone(), &events));
    let filled = tokio::select! {
        filled = &mut filling => filled,
        Ok(()) = tokio::signal::ctrl_c() => {
            stop.store(true, Ordering::Relaxed);
            let _ = tokio::time::timeout(GRACE, filling).await;
            progress.clear();
            terminal::tell("Stopped. Search works, and `inquest index` goes on with the vectors from here.");
            return Ok(ExitCode::from(INTERRUPTED));
        }
    };
    progress.clear();
    match filled {
        Ok(None) => {}
        Ok(Some(filled)) => {
            if filled.rebuilt {
                super::warn("the old vectors were from another model or damaged, and have been replaced");
            }
            let graphs = if filled.graphs > 0 {
                format!(", {}", count(filled.graphs, "graph"))
            } else {
                String::new()
            };
            terminal::print(&format!("{} ({} new{graphs})", count(filled.total, "vector"), filled.embedded))?;
        }
        Err(error) => super::warn(&format!("search works, but the vectors were not computed: {error:#}")),
    }
    Ok(ExitCode::SUCCESS)
}
