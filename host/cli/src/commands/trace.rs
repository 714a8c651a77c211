//! `inquest trace`.

use anyhow::Result;
use inquest_pipeline::trace::TraceSummary;
use serde_json::json;

use crate::arguments::{ModelFlags, Trace, TraceAction};
use crate::progress::Progress;
use crate::render::{self, short_id};
use crate::terminal::{self, PLACE, clip, paint, print, print_json};

pub async fn run(Trace { action, id, prompts, json }: Trace) -> Result<()> {
    let engine = super::engine(ModelFlags::default()).await?;
    match action
        .or(id.map(|id| TraceAction::Show { id }))
        .unwrap_or(TraceAction::List { limit: Trace::LISTED })
    {
        TraceAction::List { limit } if json => {
            print_json(&json!({ "traces": engine.recent_traces(limit).await? }))
        }
        TraceAction::List { limit } => print(&list(&engine.recent_traces(limit).await?)),
        TraceAction::Show { id } if json => print_json(&engine.trace(&id).await?),
        TraceAction::Show { id } => print(&render::trace::trace(&engine.trace(&id).await?, prompts)),
        TraceAction::Replay { id, preset } => {
            let (recorded, progress) = (engine.trace(&id).await?, Progress::new(false));
            let replayed = engine.replay(&recorded, preset.as_deref(), &progress.events()).await?;
            drop(progress);
            let changes = replayed.changes_since(&recorded);
            if json {
                return print_json(&json!({ "changes": changes, "reply": replayed.reply }));
            }
            print(&render::trace::replay(&replayed, &changes))
        }
    }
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
