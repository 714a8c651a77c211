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

/// What is compared: a title, and the lines that show it.
const ASPECTS: [Aspect; 7] = [
    ("Stages", stages),
    ("Evidence", evidence),
    ("Prompts", prompts),
    ("Answer", |trace| trace.reply.answer.lines().map(str::to_owned).collect()),
    ("Citations", |trace| trace.reply.claims.iter().map(citation).collect()),
    ("Gaps", |trace| trace.reply.known_gaps.clone()),
    ("Confidence", |trace| vec![format!("{:.2} {}", trace.confidence, trace.confidence_label)]),
];

fn stages(trace: &Trace) -> Vec<String> {
    let mut names = Vec::new();
    for stage in &trace.stages {
        names.push(format!("{}{}", stage.name, if stage.error.is_some() { " (failed)" } else { "" }));
    }
    vec![names.join(" → ")]
}

fn evidence(trace: &Trace) -> Vec<String> {
    let chunks = trace.navigator_output.chunks.iter();
    chunks
        .map(|chunk| {
            format!("{}:{}-{} {}", chunk.file_path, chunk.start_line, chunk.end_line, chunk.chunk_name)
        })
        .collect()
}

fn prompts(trace: &Trace) -> Vec<String> {
    let mut lines = Vec::new();
    for stage in &trace.stages {
        for call in &stage.usage.model_calls {
            let prompt = call.prompt.system.lines().chain(call.prompt.user.lines());
            lines.extend(prompt.map(|line| format!("{}: {}", stage.name, line.trim())));
        }
    }
    lines
}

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
            let old = lines(before);
            let new = lines(self);
            Change { what, removed: only_in(&old, &new), added: only_in(&new, &old) }
        };
        ASPECTS
            .into_iter()
            .map(compare)
            .filter(|change| !change.removed.is_empty() || !change.added.is_empty())
            .collect()
    }
}
