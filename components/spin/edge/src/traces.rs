//! Traces, and the conversations that they make up, in Spin's key-value store.

use inquest_pipeline::request::{TURNS, check_name};
use inquest_pipeline::trace::{Trace, TraceSummary};
use inquest_pipeline::types::Turn;
use inquest_spin::Refusal;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use spin_sdk::key_value::Store;
use uuid::Uuid;

/// Every value is `{"format": FORMAT, "value": …}`.
const FORMAT: u64 = 1;
/// A conversation is one value, which a store limits in size. The traces of earlier turns stay.
const LISTED_TURNS: usize = 50;

#[derive(Serialize, Deserialize)]
struct Listed {
    #[serde(flatten)]
    summary: TraceSummary,
    /// Only while a follow-up would be shown it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    answer: String,
}

pub struct Traces(Store);

impl Traces {
    pub fn open() -> Result<Self, Refusal> {
        Store::open_default().map(Self).map_err(unavailable)
    }

    pub fn save(&self, trace: &Trace) -> Result<(), Refusal> {
        self.set(&format!("trace-{}", trace.trace_id), trace)?;
        let mut turns = self.listed(&trace.session_id)?;
        turns.push(Listed { summary: trace.summary(), answer: trace.reply.answer.clone() });
        turns.iter_mut().rev().skip(TURNS as usize).for_each(|turn| turn.answer.clear());
        self.set(&session_key(&trace.session_id), &turns[turns.len().saturating_sub(LISTED_TURNS)..])
    }

    pub fn trace(&self, id: &str) -> Result<Value, Refusal> {
        let id = Uuid::parse_str(id)
            .map_err(|_| Refusal::invalid("that is no UUID; give the trace_id of a reply"))?;
        let missing =
            || Refusal::new(404, "this edge has no such trace; give the trace_id of one of its replies");
        self.get(&format!("trace-{id}"))?.ok_or_else(missing)
    }

    /// The body of `/api/conversations/{session_id}`.
    pub fn turns(&self, session_id: &str) -> Result<Value, Refusal> {
        check_name("the path", session_id).map_err(Refusal::invalid)?;
        let turns = Vec::from_iter(self.listed(session_id)?.into_iter().map(|turn| turn.summary));
        if turns.is_empty() {
            return Err(Refusal::new(
                404,
                "this edge has no such conversation; give the session_id of a reply",
            ));
        }
        Ok(json!({ "turns": turns }))
    }

    /// The turns that a follow-up is shown, the oldest first.
    pub fn conversation(&self, session_id: &str) -> Result<Vec<Turn>, Refusal> {
        let turns = self.listed(session_id)?;
        let older = turns.len().saturating_sub(TURNS as usize);
        Ok(turns
            .into_iter()
            .skip(older)
            .map(|Listed { summary, answer }| Turn { question: summary.question, answer })
            .collect())
    }

    fn listed(&self, session_id: &str) -> Result<Vec<Listed>, Refusal> {
        Ok(self.get(&session_key(session_id))?.unwrap_or_default())
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Refusal> {
        let Some(bytes) = self.0.get(key).map_err(unavailable)? else { return Ok(None) };
        let damaged = |error| Refusal::set_up(format!("the stored value `{key}` is damaged: {error}"));
        let mut stored: serde_json::Map<String, Value> = serde_json::from_slice(&bytes).map_err(damaged)?;
        if stored.get("format").and_then(Value::as_u64) > Some(FORMAT) {
            return Err(Refusal::set_up("a later version of Inquest stored that; upgrade this edge"));
        }
        serde_json::from_value(stored.remove("value").unwrap_or_default()).map(Some).map_err(damaged)
    }

    fn set(&self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<(), Refusal> {
        self.0
            .set(key, json!({ "format": FORMAT, "value": value }).to_string().as_bytes())
            .map_err(unavailable)
    }
}

/// A caller chooses the id, and stores differ in what a key may hold.
fn session_key(session_id: &str) -> String {
    format!("session-{:x}", Sha256::digest(session_id))
}

fn unavailable(error: spin_sdk::key_value::Error) -> Refusal {
    Refusal::new(503, format!("Spin's key-value store failed: {error}"))
}
