//! The last output of each standard stage, in the shapes that CodeSheriff's clients read.

use serde::{Deserialize, Serialize};

use super::StageRecord;
use crate::lists::append_new;
use crate::reply::{Challenge, CitedFile, Claim, Commit};
use crate::types::Contribution;
use crate::{Finished, Ledger};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NavigatorOutput {
    pub chunks: Vec<Chunk>,
    pub commits: Vec<Commit>,
    pub retrieved_file_paths: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Chunk {
    pub file_path: String,
    pub chunk_name: String,
    pub chunk_type: String,
    pub content: String,
    pub similarity_score: f64,
    pub start_line: u32,
    pub end_line: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AnalystOutput {
    pub hypothesis: String,
    pub reasoning: String,
    pub evidence: Vec<AnalystEvidence>,
    pub uncertainty: String,
    pub reasoning_gaps: Vec<String>,
    pub confidence_hint: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AnalystEvidence {
    pub file_path: String,
    pub chunk_name: String,
    pub lines: String,
    pub relevance: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CriticOutput {
    pub challenges: Vec<Challenge>,
    pub missing_files: Vec<String>,
    pub unchecked_assumptions: Vec<String>,
    pub confidence_adjustment: f64,
    pub critique_summary: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SynthesiserOutput {
    pub answer: String,
    pub cited_files: Vec<CitedFile>,
    pub known_gaps: Vec<String>,
}

pub(super) fn navigator_output(run: &Finished, ledger: &Ledger) -> NavigatorOutput {
    let chunks = run.case.evidence(ledger).into_iter().map(|evidence| Chunk {
        file_path: evidence.path.clone(),
        chunk_name: evidence.name.clone(),
        chunk_type: evidence.kind.clone(),
        content: evidence.content.clone().unwrap_or_default(),
        similarity_score: evidence.score,
        start_line: evidence.start_line,
        end_line: evidence.end_line,
    });
    let chunks: Vec<Chunk> = chunks.collect();
    let mut retrieved_file_paths = Vec::new();
    append_new(&mut retrieved_file_paths, chunks.iter().map(|chunk| chunk.file_path.clone()));
    NavigatorOutput {
        chunks,
        commits: run.case.commits(ledger).into_iter().map(Commit::from).collect(),
        retrieved_file_paths,
    }
}

pub(super) fn analyst_output(run: &Finished, ledger: &Ledger) -> AnalystOutput {
    let analysis = run.case.analysis.clone().unwrap_or_default();
    let cited = analysis.claims.iter().filter_map(|claim| Claim::check(0, claim, ledger).cited_file());
    let evidence = cited.map(|CitedFile { file_path, chunk_name, lines, contribution, .. }| {
        AnalystEvidence { file_path, chunk_name, lines, relevance: contribution }
    });
    AnalystOutput {
        evidence: evidence.collect(),
        hypothesis: analysis.hypothesis,
        reasoning: analysis.reasoning,
        uncertainty: analysis.uncertainty,
        reasoning_gaps: analysis.gaps,
        confidence_hint: analysis.confidence_hint,
    }
}

pub(super) fn critic_output(stages: &[StageRecord]) -> CriticOutput {
    let last = stages.iter().rev().find_map(|stage| match &stage.output {
        Some(Contribution::Critique(critique)) => Some(critique.clone()),
        _ => None,
    });
    let critique = last.unwrap_or_default();
    CriticOutput {
        challenges: critique.challenges.iter().map(Challenge::from).collect(),
        missing_files: critique.missing_files,
        unchecked_assumptions: critique.unchecked_assumptions,
        confidence_adjustment: critique.confidence_adjustment,
        critique_summary: critique.summary,
    }
}
