//! `inquest doctor`.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::flags::ModelFlags;
use crate::render::rows::Rows;
use crate::terminal::{self, BAD, PLAIN};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let checks = inquest_engine::doctor::examine(arguments.model.into(), &inquest_guests::GUESTS).await;
    let faults = checks.iter().filter(|check| !check.ok).count();
    if arguments.json {
        terminal::print_json(&json!({ "ok": faults == 0, "checks": checks }))?;
    } else {
        let mut rows = Rows::default();
        for check in &checks {
            let (mark, style) = if check.ok { ('✓', PLAIN) } else { ('✗', BAD) };
            rows.prose(&check.name, style, &format!("{mark} {}", check.detail));
        }
        terminal::print(&rows.finish())?;
    }
    ensure!(faults == 0, "{} to mend", terminal::count(faults, "fault"));
    Ok(())
}
