//! Traces, and the conversations that they make up, in Spin's key-value store.

use inquest_pipeline::request::{TURNS, check_name};
use inquest_pipeline::trace::{Trace, TraceSummary};
use inquest_pipeline::types::Turn;
use inquest_spin::Refusal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::expiry::{Expiry, time_of};
use crate::store::Store;

/// A conversation is one value, which a store limits in size. The traces of earlier turns stay.
const LISTED_TURNS: usize = 50;
/// With each new trace, so that no question waits long for it.
const MOST_DELETED: usize = 20;
const TRACE_PREFIX: &str = "trace-";

#[derive(Serialize, Deserialize)]
struct Listed {
    #[serde(flatten)]
    summary: TraceSummary,
    /// Only while a follow-up would be shown it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    answer: String,
}

/// The part of a trace that says when it can go.
#[derive(Deserialize)]
struct Dated {
    timestamp: String,
    session_id: String,
}

pub struct Traces {
    store: Store,
    expiry: Expiry,
}

impl Traces {
    pub fn open() -> Result<Self, Refusal> {
        Ok(Self { store: Store::open()?, expiry: Expiry::read()? })
    }

    pub fn save(&self, trace: &Trace) -> Result<(), Refusal> {
        self.make_room()?;
        self.store.set(&trace_key(&trace.trace_id), trace)?;
        let mut turns = self.listed(&trace.session_id)?;
        turns.push(Listed { summary: trace.summary(), answer: trace.reply.answer.clone() });
        turns.iter_mut().rev().skip(TURNS as usize).for_each(|turn| turn.answer.clear());
        self.store.set(&session_key(&trace.session_id), &turns[turns.len().saturating_sub(LISTED_TURNS)..])
    }

    pub fn trace(&self, id: &str) -> Result<Value, Refusal> {
        let id = Uuid::parse_str(id)
            .map_err(|_| Refusal::invalid("that is no UUID; give the trace_id of a reply"))?;
        let missing = || {
            Refusal::new(
                404,
                "this edge has no such trace, or it has expired; give the trace_id of one of its replies",
            )
        };
        let is_kept = |trace: &Value| !self.expiry.is_past(trace["timestamp"].as_str().unwrap_or_default());
        self.store.get(&trace_key(&id.to_string()))?.filter(is_kept).ok_or_else(missing)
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
        let mut turns: Vec<Listed> = self.store.get(&session_key(session_id))?.unwrap_or_default();
        turns.retain(|turn| !self.expiry.is_past(&turn.summary.timestamp));
        Ok(turns)
    }

    /// Deletes the oldest traces that have expired, or that one more would put over the limit.
    fn make_room(&self) -> Result<(), Refusal> {
        if self.expiry.keeps_all() {
            return Ok(());
        }
        let keys = self.store.keys()?;
        let mut ids = Vec::from_iter(keys.iter().filter_map(|key| key.strip_prefix(TRACE_PREFIX)));
        ids.sort_by_cached_key(|id| time_of(id));
        let excess = self.expiry.most_traces.map_or(0, |most| (ids.len() as u64 + 1).saturating_sub(most));
        for (place, id) in (0..).zip(ids).take(MOST_DELETED) {
            let is_excess = place < excess;
            if !is_excess && time_of(id).is_some_and(|asked| !self.expiry.is_past_ms(asked)) {
                break;
            }
            // One that a later release stored is left alone.
            let Ok(Some(Dated { timestamp, session_id })) = self.store.get(&trace_key(id)) else { continue };
            if is_excess || self.expiry.is_past(&timestamp) {
                self.delete(id, &session_id)?;
            }
        }
        Ok(())
    }

    /// A conversation goes with the last of its traces.
    fn delete(&self, trace_id: &str, session_id: &str) -> Result<(), Refusal> {
        let mut turns = self.listed(session_id)?;
        turns.retain(|turn| turn.summary.trace_id != trace_id);
        let key = session_key(session_id);
        if turns.is_empty() {
            self.store.delete(&key)?;
        } else {
            self.store.set(&key, &turns)?;
        }
        self.store.delete(&trace_key(trace_id))
    }
}

fn trace_key(id: &str) -> String {
    format!("{TRACE_PREFIX}{id}")
}

/// A caller chooses the id, and stores differ in what a key may hold.
fn session_key(session_id: &str) -> String {
    format!("session-{:x}", Sha256::digest(session_id))
}
