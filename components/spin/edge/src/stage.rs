//! Runs one stage. Where Spin has chaining, a plugin's stage gets a request of its own, since a trap ends a request.

use std::time::Duration;

use inquest_models::{HttpRequest, Method, TransportError};
use inquest_pipeline::edge::{Briefing, Debriefing, LeasedSnapshots, StageReply, StageRequest};
use inquest_pipeline::preset::{Component, Limits, Stage};
use inquest_pipeline::trace::Usage;
use inquest_pipeline::types::CaseFile;
use inquest_pipeline::{Ledger, Stop, Task};
use inquest_spin::{Http, Refusal, variable};
use serde_json::json;
use spin_sdk::http::Response;

use crate::presets::{Presets, Ready};
use crate::request::Request;
use crate::response;
use crate::wiring::inquest::edge::control;

/// A stage that is stopped at its time limit has this long to send its record.
const GRACE: Duration = Duration::from_secs(2);
/// It holds all the evidence of a question.
const LARGEST_REQUEST: usize = 32 << 20;

pub fn run(
    ready: &Ready<'_>,
    task: &Task,
    pin: &LeasedSnapshots,
    ledger: &Ledger,
) -> Result<StageReply, Refusal> {
    let briefing = Briefing { permit: task.permit.clone(), model: task.stage.model.clone() };
    let url =
        if task.stage.component == Component::BuiltIn { None } else { variable::<String>("stage_url")? };
    let Some(url) = url else { return run_here(ready, &task.stage, &task.case, &briefing) };

    let body = json!(StageRequest {
        preset: ready.preset.name.clone(),
        stage: task.stage.name.clone(),
        case: task.case.clone(),
        briefing,
        pin: pin.clone(),
        ledger: ledger.clone(),
    });
    let reply = run_chained(url, body.to_string(), task.stage.limits).unwrap_or_else(|cause| {
        let debriefing = Debriefing {
            ledger: ledger.clone(),
            usage: Usage::default(),
            stopped: None,
            failure: None,
            warnings: Vec::new(),
        };
        StageReply { outcome: Err(cause), debriefing }
    });
    control::resume(&json!(reply.debriefing.ledger).to_string());
    Ok(reply)
}

fn run_here(
    ready: &Ready<'_>,
    stage: &Stage,
    case: &CaseFile,
    briefing: &Briefing,
) -> Result<StageReply, Refusal> {
    control::open(&json!(briefing).to_string());
    let outcome = ready.run(stage, case);
    let debriefing = serde_json::from_str(&control::close())
        .map_err(|error| Refusal::set_up(format!("the stage `{}` broke its record: {error}", stage.name)))?;
    Ok(StageReply { outcome, debriefing })
}

/// The error is why the stage failed.
fn run_chained(url: String, body: String, limits: Limits) -> Result<StageReply, String> {
    let timeout = Duration::from_secs(limits.seconds.into()) + GRACE;
    let request = HttpRequest { method: Method::Post, url, headers: Vec::new(), body, timeout };
    match Http::WITHOUT_DEADLINE.exchange(&request) {
        Ok(response) if response.status == 200 => serde_json::from_str(&response.body)
            .map_err(|error| format!("its contribution cannot be read: {error}")),
        // Spin tells a caller nothing of a trap.
        Ok(response) if response.body.is_empty() => Err(format!(
            "it crashed, or went over its CPU or memory limit (`limits.cpu_ms` = {}, `limits.memory_mb` = {}); \
             `inquest ask` with this preset says which",
            limits.cpu_ms, limits.memory_mb
        )),
        Ok(response) => Err(format!("the component `stage` refused it: {}", response.body)),
        Err(TransportError::Timeout) => Err(Stop::Time(limits.seconds).to_string()),
        Err(cause) => Err(format!("the edge cannot reach its component `stage`: {cause}")),
    }
}

/// Whether this is the private component, which only the edge can call.
pub fn is_served_here() -> bool {
    matches!(variable("runs_stages"), Ok(Some(true)))
}

pub async fn serve(request: Request) -> Result<Response, Refusal> {
    let StageRequest { preset, stage, case, briefing, pin, ledger } =
        serde_json::from_str(&request.text_up_to(LARGEST_REQUEST).await?)
            .map_err(|error| Refusal::invalid(format!("that is no stage: {error}")))?;
    let presets = Presets::read()?;
    let ready = presets.ready(Some(&preset))?;
    let stage = ready.preset.stages.iter().find(|own| own.name == stage);
    let stage = stage.ok_or_else(|| Refusal::invalid("its preset has no such stage"))?;
    control::begin(&json!(pin).to_string());
    control::resume(&json!(ledger).to_string());
    Ok(response::json(200, &run_here(&ready, stage, &case, &briefing)?))
}
