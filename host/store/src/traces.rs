//! Traces, and the conversations that they make up.

use inquest_pipeline::trace::Trace;
use inquest_pipeline::types::Turn;
use serde::Serialize;

use crate::{Error, Store};

/// How many earlier turns a follow-up is given.
const TURNS: u32 = 6;

#[derive(Debug, Serialize)]
pub struct TraceSummary {
    pub trace_id: String,
    pub session_id: String,
    pub repo_name: String,
    pub timestamp: String,
    pub question: String,
    pub preset: String,
    pub confidence: f64,
}

impl Store {
    /// The trace is on disk when this returns.
    pub async fn save_trace(&self, trace: &Trace) -> Result<(), Error> {
        let query = sqlx::query(
            "INSERT INTO traces (trace_id, session_id, repo_name, timestamp, question, answer, preset, confidence, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        );
        let query =
            query.bind(&trace.trace_id).bind(&trace.session_id).bind(&trace.repo_name).bind(&trace.timestamp);
        let query = query
            .bind(&trace.question)
            .bind(&trace.reply.answer)
            .bind(&trace.reply.preset)
            .bind(trace.confidence);
        let query = query.bind(serde_json::to_string(trace).map_err(Error::Body)?);
        query.execute(&mut *self.connection.lock().await).await?;
        Ok(())
    }

    /// Up to two traces whose ids start with `prefix`, the latest first: enough to see whether it names one.
    pub async fn traces_starting_with(&self, prefix: &str) -> Result<Vec<Trace>, Error> {
        let query = sqlx::query_scalar(
            "SELECT body FROM traces WHERE sequence IN
             (SELECT sequence FROM traces WHERE trace_id >= $1 AND trace_id < $1 || '~' ORDER BY sequence DESC LIMIT 2)
             ORDER BY sequence DESC",
        );
        let bodies: Vec<String> = query.bind(prefix).fetch_all(&mut *self.connection.lock().await).await?;
        bodies.iter().map(|body| serde_json::from_str(body).map_err(Error::Body)).collect()
    }

    /// The latest first, of one repository or of all.
    pub async fn recent_traces(
        &self,
        repo_name: Option<&str>,
        limit: u32,
    ) -> Result<Vec<TraceSummary>, Error> {
        let query = sqlx::query_as(
            "SELECT trace_id, session_id, repo_name, timestamp, question, preset, confidence FROM traces
             WHERE $1 IS NULL OR repo_name = $1 ORDER BY sequence DESC LIMIT $2",
        );
        let rows = query.bind(repo_name).bind(limit).fetch_all(&mut *self.connection.lock().await).await?;
        let read = |(trace_id, session_id, repo_name, timestamp, question, preset, confidence)| {
            TraceSummary { trace_id, session_id, repo_name, timestamp, question, preset, confidence }
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// The last turns of a conversation, the oldest first. `before` leaves out that trace and all after it.
    pub async fn conversation(&self, session_id: &str, before: Option<&str>) -> Result<Vec<Turn>, Error> {
        let query = sqlx::query_as(
            "SELECT question, answer FROM traces WHERE session_id = $1
             AND ($2 IS NULL OR sequence < (SELECT sequence FROM traces WHERE trace_id = $2))
             ORDER BY sequence DESC LIMIT $3",
        );
        let rows = query
            .bind(session_id)
            .bind(before)
            .bind(TURNS)
            .fetch_all(&mut *self.connection.lock().await)
            .await?;
        Ok(rows.into_iter().rev().map(|(question, answer)| Turn { question, answer }).collect())
    }
}
