//! What a list shows of a trace.

use serde::{Deserialize, Serialize};

use super::Trace;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Turn))]
pub struct TraceSummary {
    pub trace_id: String,
    pub session_id: String,
    pub repo_name: String,
    pub timestamp: String,
    pub question: String,
    pub preset: String,
    pub confidence: f64,
}

impl Trace {
    pub fn summary(&self) -> TraceSummary {
        TraceSummary {
            trace_id: self.trace_id.clone(),
            session_id: self.session_id.clone(),
            repo_name: self.repo_name.clone(),
            timestamp: self.timestamp.clone(),
            question: self.question.clone(),
            preset: self.reply.preset.clone(),
            confidence: self.confidence,
        }
    }
}
