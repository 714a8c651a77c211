//! How a replay differs from the trace that it was made from.

use serde::Serialize;

use super::Trace;
use crate::reply::Claim;

/// One aspect in which two traces differ, as the lines that went and those that came.
#[derive(Debug, Serialize)]
pub struct Change {
    pub what: &'static str,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

type Aspect = (&'static str, fn(&Trace) -> Vec<String>);

const ASPECTS: [Aspect; 7] = [
    ("Stages", |trace| {
        let name = |stage: &super::StageRecord| {
            format!("{}{}", stage.name, if stage.error.is_some() { " (failed)" } else { "" })
        };
        vec![trace.stages.iter().map(name).collect::<Vec<_>>().join(" → ")]
    }),
    ("Evidence", |trace| {
        let chunks = trace.navigator_output.chunks.iter();
        chunks.map(|c| format!("{}:{}-{} {}", c.file_path, c.start_line, c.end_line, c.chunk_name)).collect()
    }),
    ("Prompts", |trace| {
        let prompts = trace
            .stages
            .iter()
            .flat_map(|stage| stage.usage.model_calls.iter().map(move |call| (&stage.name, &call.prompt)));
        let lines = prompts.flat_map(|(stage, prompt)| {
            prompt.system.lines().chain(prompt.user.lines()).map(move |line| (stage, line))
        });
        lines.map(|(stage, line)| format!("{stage}: {}", line.trim())).collect()
    }),
    ("Answer", |trace| trace.reply.answer.lines().map(str::to_owned).collect()),
    ("Citations", |trace| trace.reply.claims.iter().map(citation).collect()),
    ("Gaps", |trace| trace.reply.known_gaps.clone()),
    ("Confidence", |trace| vec![format!("{:.2} {}", trace.confidence, trace.confidence_label)]),
];

fn citation(claim: &Claim) -> String {
    let source = claim
        .source
        .as_ref()
        .map(|source| format!("{}:{}-{}", source.file_path, source.start_line, source.end_line));
    let place = source.or(claim.commit.clone()).unwrap_or(claim.evidence_id.clone());
    format!("[{}] {place} {}", claim.number, if claim.verified { "verified" } else { "not verified" })
}

impl Trace {
    pub fn changes_since(&self, before: &Self) -> Vec<Change> {
        let only_in = |these: &[String], those: &[String]| {
            these.iter().filter(|line| !those.contains(line)).cloned().collect()
        };
        let compare = |(what, lines): Aspect| {
            let (old, new) = (lines(before), lines(self));
            Change { what, removed: only_in(&old, &new), added: only_in(&new, &old) }
        };
        ASPECTS
            .into_iter()
            .map(compare)
            .filter(|change| !change.removed.is_empty() || !change.added.is_empty())
            .collect()
    }
}
