//! A question, as it is put.

use std::sync::Arc;

use crate::corpus::Corpus;
use crate::presets::ReadyPreset;

pub struct Question {
    pub text: String,
    pub corpus: Arc<Corpus>,
    pub preset: Arc<ReadyPreset>,
    /// Continues that conversation, or starts one under that id.
    pub session_id: Option<String>,
}
