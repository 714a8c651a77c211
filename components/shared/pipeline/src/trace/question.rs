//! The record of a whole question.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::outputs::{
    AnalystOutput, CriticOutput, NavigatorOutput, SynthesiserOutput, analyst_output, critic_output,
    navigator_output,
};
use super::stage::StageRecord;
use crate::preset::{Formula, Role};
use crate::reply::Answer;
use crate::types::Contribution;
use crate::{Finished, Ledger};

/// What only the host knows about a question.
#[derive(Default)]
pub struct Heading {
    pub trace_id: String,
    pub session_id: String,
    /// RFC 3339.
    pub timestamp: String,
    /// The preset's name or the absolute path of its file, for a replay.
    pub preset_reference: String,
    pub total_ms: u64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trace {
    pub trace_id: String,
    pub session_id: String,
    pub question: String,
    /// The first of `reply.repositories`.
    pub repo_name: String,
    pub confidence: f64,
    pub confidence_label: String,
    pub timestamp: String,
    pub preset_reference: String,
    /// By stage, with all of its runs added up, and `total`.
    pub latency_ms: BTreeMap<String, u64>,
    pub navigator_output: NavigatorOutput,
    pub analyst_output: AnalystOutput,
    pub critic_output: CriticOutput,
    pub synthesiser_output: SynthesiserOutput,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub stages: Vec<StageRecord>,
    /// What the ids in `stages` stand for.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub ledger: Ledger,
    pub reply: Answer,
}

impl Trace {
    pub(crate) fn new(heading: Heading, run: Finished, mut ledger: Ledger, reply: Answer) -> Self {
        // A navigator looks at far more than it chooses.
        let chosen = run.stages.iter().flat_map(|stage| match &stage.output {
            Some(Contribution::Findings(findings)) => {
                findings.selections.iter().map(|it| it.id.as_str()).collect()
            }
            Some(Contribution::Analysis(analysis)) => {
                analysis.claims.iter().map(|it| it.evidence.as_str()).collect()
            }
            _ => Vec::new(),
        });
        let chosen: HashSet<&str> = chosen.collect();
        ledger.evidence.retain(|evidence| chosen.contains(evidence.id.as_str()));
        let mut latency_ms = BTreeMap::from(Role::BUILT_IN.map(|role| (role.to_string(), 0)));
        for stage in &run.stages {
            *latency_ms.entry(stage.name.clone()).or_default() += stage.latency_ms;
        }
        latency_ms.insert("total".to_owned(), heading.total_ms);
        let synthesiser_output = run.case.synthesis.as_ref().map(|_| SynthesiserOutput {
            answer: reply.answer.clone(),
            cited_files: reply.cited_files.clone(),
            known_gaps: reply.known_gaps.clone(),
        });
        let mut analyst_output = analyst_output(&run, &ledger);
        let mut critic_output = critic_output(&run.stages);
        // Clients of `classic` add these two fields up. So they hold the terms that were counted, and not
        // the figures of an agent that stood in for a failed one.
        if run.preset.formula == Formula::Classic
            && let [hint, adjustment] = reply.confidence_terms.as_slice()
        {
            analyst_output.confidence_hint = hint.value;
            critic_output.confidence_adjustment = adjustment.value;
        }
        Self {
            trace_id: heading.trace_id,
            session_id: heading.session_id,
            question: reply.question.clone(),
            repo_name: reply.repositories.first().cloned().unwrap_or_default(),
            confidence: reply.confidence,
            confidence_label: reply.confidence_label.clone(),
            timestamp: heading.timestamp,
            preset_reference: heading.preset_reference,
            latency_ms,
            navigator_output: navigator_output(&run, &ledger),
            analyst_output,
            critic_output,
            synthesiser_output: synthesiser_output.unwrap_or_default(),
            stages: run.stages,
            ledger,
            reply,
        }
    }
}
