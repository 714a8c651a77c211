//! Drives a question through its preset, as the native engine does.

use inquest_pipeline::capability::Lookup;
use inquest_pipeline::edge::{OpenQuestion, OpenedQuestion, StageReply};
use inquest_pipeline::reply::{Answer, Draft};
use inquest_pipeline::request::{OVERVIEW, check_name, given};
use inquest_pipeline::trace::{Heading, Trace};
use inquest_pipeline::types::Turn;
use inquest_pipeline::{Ledger, Run, subject};
use inquest_spin::{Allowance, Refusal, Source, clock};
use serde::Deserialize;
use serde_json::json;

use crate::presets::{Presets, Ready};
use crate::traces::Traces;
use crate::wiring::SOURCE;
use crate::wiring::inquest::edge::control;
use crate::{expiry, stage};

/// The body of the native server's `/api/query`.
#[derive(Default, Deserialize)]
pub struct Query {
    question: String,
    repo_name: Option<String>,
    #[serde(default)]
    other_repo_names: Vec<String>,
    preset: Option<String>,
    session_id: Option<String>,
    rev: Option<String>,
}

/// Answers a question and records its trace. If the store fails, the answer is still given, with a warning.
pub fn answer(query: &Query) -> Result<Answer, Refusal> {
    let session_id = given(&query.session_id);
    check_name("session_id", session_id.unwrap_or_default()).map_err(Refusal::invalid)?;
    let presets = Presets::read()?;
    let preset = presets.ready(given(&query.preset))?;
    Allowance::QUESTIONS.check()?;
    Allowance::QUESTIONS.spend(1)?;

    let earlier = session_id.map_or(Ok(Vec::new()), |session_id| Traces::open()?.conversation(session_id));
    let unread =
        earlier.as_ref().err().map(|error| format!("earlier questions were not read: {}", error.message));
    let mut trace = drive(query, &preset, earlier.unwrap_or_default())?;
    trace.reply.warnings.extend(unread);
    if let Err(error) = Traces::open().and_then(|traces| traces.save(&trace)) {
        trace.reply.warn_unrecorded(&error.message);
    }
    Ok(trace.reply)
}

/// For a repository's front page. It calls no model, is not recorded, and does not count as a question.
pub fn overview(repo_name: Option<String>) -> Result<Answer, Refusal> {
    let query = Query { question: OVERVIEW.to_owned(), repo_name, ..Query::default() };
    Ok(drive(&query, &Ready::offline()?, Vec::new())?.reply)
}

fn drive(query: &Query, ready: &Ready<'_>, conversation: Vec<Turn>) -> Result<Trace, Refusal> {
    let started = clock::now();
    let timestamp = timestamp();
    let names = [query.repo_name.as_deref().unwrap_or_default()]
        .into_iter()
        .chain(query.other_repo_names.iter().map(String::as_str));
    let rev = given(&query.rev).map(str::to_owned);
    let OpenedQuestion { question, survey, pin, rev: opened_rev } = SOURCE.open(&OpenQuestion {
        question: query.question.clone(),
        repo_names: names.map(|name| name.trim().to_owned()).collect(),
        earlier: subject(&conversation).map(str::to_owned),
        rev: rev.clone(),
    })?;
    if opened_rev != rev {
        return Err(Refusal::invalid(
            "the edge's host cannot open a revision; upgrade it, or leave out `rev`",
        ));
    }
    control::begin(&json!(pin).to_string());
    let repositories = pin.snapshots.iter().map(|(name, _)| name.clone()).collect();

    let mut run = Run::new(ready.preset.clone(), &question, repositories, conversation, survey);
    let mut ledger = Ledger::default();
    let mut warnings = Vec::new();
    while let Some(task) = run.next(&ledger) {
        let stage_started = clock::now();
        let StageReply { outcome, debriefing } = stage::run(ready, &task, &pin, &ledger)?;
        if let Some((status, message)) = debriefing.failure {
            return Err(Refusal::new(status, message));
        }
        ledger = debriefing.ledger;
        add_warnings(&mut warnings, debriefing.warnings);
        let outcome = debriefing.stopped.map_or(outcome, Err);
        run.report(task, outcome, debriefing.usage, clock::elapsed_ms(stage_started), &ledger);
    }

    let draft = Draft::new(run.finish(), ledger);
    let unknown = SOURCE.look_up(&pin, Lookup::UnknownNames(draft.unfamiliar_names()))?;
    add_warnings(&mut warnings, unknown.warnings);
    let heading = Heading {
        trace_id: expiry::new_trace_id(),
        session_id: given(&query.session_id).map_or_else(new_id, str::to_owned),
        timestamp,
        preset_reference: ready.preset.name.clone(),
        total_ms: clock::elapsed_ms(started),
        warnings,
    };
    Ok(draft
        .conclude(heading, serde_json::from_value(unknown.value).map_err(|_| Source::unexpected_reply())?))
}

/// The host repeats its warnings with every lookup.
fn add_warnings(warnings: &mut Vec<String>, new: Vec<String>) {
    for warning in new {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

fn timestamp() -> String {
    format!("{:.3}", jiff::Timestamp::from_nanosecond(clock::since_epoch().into()).unwrap_or_default())
}

fn new_id() -> String {
    let bytes = clock::random(16).try_into().expect("WASI gives as many bytes as it is asked for");
    uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()
}
