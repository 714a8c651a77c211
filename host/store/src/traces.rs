//! Traces, and the conversations that they make up.

use inquest_pipeline::request::TURNS;
use inquest_pipeline::trace::{Trace, TraceSummary};
use inquest_pipeline::types::Turn;
use serde::Serialize;
use tokio::sync::oneshot;

use crate::mutex::lock;
use crate::packing::{pack, unpack};
use crate::statement::Statement;
use crate::unsaved::Waiting;
use crate::{Error, Store};

const SUMMARY: &str = "trace_id, session_id, repo_name, timestamp, question, preset, confidence";

#[derive(Clone, Debug, Serialize)]
pub struct Conversation {
    pub session_id: String,
    /// Of the last turn.
    pub repo_name: String,
    /// The first.
    pub question: String,
    pub turns: u32,
    /// Of the last turn.
    pub timestamp: String,
}

/// Which conversations to list.
#[derive(Default)]
pub struct ConversationFilter<'a> {
    pub repo_name: Option<&'a str>,
    /// Keeps those in which a question holds this text, in any case.
    pub search: &'a str,
    pub offset: u32,
    pub limit: u32,
}

impl Store {
    /// The trace is on disk when this returns.
    pub async fn save_trace(&self, trace: &Trace) -> Result<(), Error> {
        let answer = trace.reply.answer.clone();
        let packed = pack(&serde_json::to_string(trace)?);
        let (saved, outcome) = oneshot::channel();
        lock(&self.unsaved.waiting).push(Waiting { summary: trace.summary(), answer, packed, saved });
        // The batch has other callers' traces too. In a task of its own, it is written even if this caller leaves.
        tokio::spawn(self.clone().save_waiting());
        outcome.await.unwrap_or_else(|_| Err(Error::Query("the process is stopping".to_owned())))
    }

    async fn save_waiting(self) {
        let _turn = self.unsaved.writer.lock().await;
        let batch = std::mem::take(&mut *lock(&self.unsaved.waiting));
        if batch.is_empty() {
            return;
        }
        let inserts = batch.iter().map(|waiting| self.insert(waiting)).collect();
        let together = self.atomically(inserts).await.map(drop);
        let several = batch.len() > 1;
        for waiting in batch {
            let outcome = match &together {
                // The database may have refused only one of the traces, so each is tried alone.
                Err(_) if several => self.run(self.insert(&waiting)).await.map(drop),
                outcome => outcome.clone(),
            };
            let _ = waiting.saved.send(outcome);
        }
    }

    fn insert(&self, Waiting { summary, answer, packed, .. }: &Waiting) -> Statement {
        let TraceSummary { trace_id, session_id, repo_name, timestamp, question, preset, confidence } =
            summary;
        self.sql(&format!(
            "INSERT INTO traces ({SUMMARY}, answer, body, packed) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '', $9)"
        ))
        .texts(&[trace_id, session_id, repo_name, timestamp, question, preset])
        .real(*confidence)
        .text(answer)
.bytes(packed.clone())
    }

    pub async fn trace(&self, trace_id: &str) -> Result<Option<Trace>, Error> {
        Ok(self
            .bodies(self.sql("SELECT body, packed FROM traces WHERE trace_id = $1").text(trace_id))
            .await?
            .pop())
    }

    /// Up to two traces whose ids start with `prefix`, the latest first: enough to see whether it names one.
    pub async fn traces_starting_with(&self, prefix: &str) -> Result<Vec<Trace>, Error> {
        let select = self.sql(
            "SELECT body, packed FROM traces WHERE sequence IN
             (SELECT sequence FROM traces WHERE trace_id >= $1 AND trace_id < $1 || '~' ORDER BY sequence DESC LIMIT 2)
             ORDER BY sequence DESC",
        );
        self.bodies(select.text(prefix)).await
    }

    async fn bodies(&self, select: Statement) -> Result<Vec<Trace>, Error> {
        let bodies: Vec<(String, Vec<u8>)> = self.rows(select).await?;
        bodies.iter().map(|(body, packed)| unpack(body, packed)).collect()
    }

    /// The latest first, of one repository or of all.
    pub async fn recent_traces(
        &self,
        repo_name: Option<&str>,
        limit: u32,
    ) -> Result<Vec<TraceSummary>, Error> {
        let select = self.sql(&format!(
            "SELECT {SUMMARY} FROM traces WHERE {} ORDER BY sequence DESC LIMIT $2",
            of_repository(repo_name)
        ));
        self.summaries(select.text(repo_name.unwrap_or_default()).number(limit)).await
    }

    /// Every turn of a conversation, the oldest first.
    pub async fn turns(&self, session_id: &str) -> Result<Vec<TraceSummary>, Error> {
        let select =
            self.sql(&format!("SELECT {SUMMARY} FROM traces WHERE session_id = $1 ORDER BY sequence"));
        self.summaries(select.text(session_id)).await
    }

    async fn summaries(&self, select: Statement) -> Result<Vec<TraceSummary>, Error> {
        let read = |(trace_id, session_id, repo_name, timestamp, question, preset, confidence)| {
            TraceSummary { trace_id, session_id, repo_name, timestamp, question, preset, confidence }
        };
        Ok(self.rows(select).await?.into_iter().map(read).collect())
    }

    /// The one that was last added to comes first.
    pub async fn conversations(&self, filter: &ConversationFilter<'_>) -> Result<Vec<Conversation>, Error> {
        let ConversationFilter { repo_name, search, offset, limit } = *filter;
        let pattern = format!("%{}%", search.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        let select = self.sql(&format!(
            "SELECT session_id, repo_name, timestamp,
                 (SELECT question FROM traces WHERE session_id = latest.session_id ORDER BY sequence LIMIT 1),
                 (SELECT count(*) FROM traces WHERE session_id = latest.session_id)
             FROM traces AS latest WHERE {} AND NOT EXISTS
                 (SELECT 1 FROM traces WHERE session_id = latest.session_id AND sequence > latest.sequence)
             AND EXISTS (SELECT 1 FROM traces WHERE session_id = latest.session_id
                         AND lower(question) LIKE lower($4) ESCAPE '!')
             ORDER BY sequence DESC LIMIT $2 OFFSET $3",
            of_repository(repo_name)
        ));
        let read = |(session_id, repo_name, timestamp, question, turns): (_, _, _, _, i64)| Conversation {
            session_id,
            repo_name,
            question,
            turns: turns.try_into().unwrap_or(u32::MAX),
            timestamp,
        };
        let select = select.text(repo_name.unwrap_or_default()).number(limit).number(offset).text(&pattern);
        let rows = self.rows(select).await?;
        Ok(rows.into_iter().map(read).collect())
    }

    /// The last turns of a conversation, the oldest first. `before` leaves out that trace and all after it.
    pub async fn conversation(&self, session_id: &str, before: Option<&str>) -> Result<Vec<Turn>, Error> {
        let select = self.sql(
            "SELECT question, answer FROM traces WHERE session_id = $1
             AND ($2 = '' OR sequence < (SELECT sequence FROM traces WHERE trace_id = $2))
             ORDER BY sequence DESC LIMIT $3",
        );
        let rows = self.rows(select.texts(&[session_id, before.unwrap_or_default()]).number(TURNS)).await?;
        Ok(rows.into_iter().rev().map(|(question, answer)| Turn { question, answer }).collect())
    }
}

/// Two conditions, since an `OR` of both would use no index.
fn of_repository(repo_name: Option<&str>) -> &'static str {
    if repo_name.is_some() { "repo_name = $1" } else { "$1 = ''" }
}
